"""What the trainers that use JAX share: its import, and the one copy of the compiled forward pass."""

import os
from collections.abc import Callable
from typing import Any

from snakelab.agents import Layout
from snakelab.errors import InputError

# JAX would otherwise take three quarters of a GPU's memory in each process, and the lab trains in several.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

try:
    import jax
    import jax.numpy as jnp
    import optax
except ImportError as error:
    raise InputError("This trainer needs JAX, which has no build for Intel Macs or for Windows on Arm.") from error

__all__ = ["Weights", "forward", "jax", "optax"]

Weights = dict[str, Any]

_ACTIVATIONS: dict[str, Callable[[Any], Any]] = {"relu": jax.nn.relu, "tanh": jnp.tanh, "linear": lambda x: x}


def forward(layout: Layout, parameters: Weights, inputs: Any) -> Any:
    """The last layer's outputs, for a batch of inputs."""
    for index, layer in enumerate(layout.layers):
        sums = inputs @ parameters[f"{index}.weight"].T + parameters[f"{index}.bias"]
        inputs = _ACTIVATIONS[layer.activation](sums)
    return inputs

"""What the trainers that use JAX share: its import, and the one copy of the compiled forward pass."""

import os
from collections.abc import Callable
from typing import Any

from snakelab.agents import Layout, SharedLayout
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


def forward(layout: Layout | SharedLayout, parameters: Weights, inputs: Any) -> Any:
    """The last layer's outputs, for a batch of inputs."""
    if isinstance(layout, SharedLayout):
        return _forward_shared(layout, parameters, inputs)
    for index, layer in enumerate(layout.layers):
        sums = inputs @ parameters[f"{index}.weight"].T + parameters[f"{index}.bias"]
        inputs = _ACTIVATIONS[layer.activation](sums)
    return inputs


def _forward_shared(layout: SharedLayout, parameters: Weights, inputs: Any) -> Any:
    """Each move's score and then the value, for a batch of observations."""

    def times(values: Any, name: str) -> Any:
        return (values.reshape(-1, values.shape[-1]) @ parameters[name].T).reshape(*values.shape[:-1], -1)

    units = inputs.reshape(len(inputs), -1, layout.inputs)
    for index in range(len(layout.hidden)):
        common = parameters[f"{index}.bias"] + (times(units.mean(axis=1), f"{index}.pooled")[:, None] if index else 0)
        units = jax.nn.relu(times(units, f"{index}.weight") + common)
    critic = jax.nn.relu(times(units.mean(axis=1), "critic.pooled") + parameters["critic.bias"])
    value = times(critic, "value.weight") + parameters["value.bias"]
    return jnp.concatenate([units @ parameters["score.weight"][0], value], axis=1)

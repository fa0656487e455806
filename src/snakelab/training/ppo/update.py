"""The clipped update, in JAX, on a GPU where there is one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from snakelab.agents import Layout, SharedLayout, Tensors
from snakelab.training.gradients import Weights, forward, jax, optax
from snakelab.training.ppo.rollout import Rollout
from snakelab.training.ppo.settings import PpoSettings

jnp = jax.numpy
MAX_GRADIENT_NORM = 0.5
_MUON_RATE = 3  # times the learning rate
_MUON_DECAY = 0.03


def _optimiser(layout: Tensors, settings: PpoSettings) -> Any:
    """Muon (Jordan et al., 2024) makes each hidden layer's step orthogonal, so that rare lessons count too."""
    steps = optax.scale_by_adam(eps=1e-5)
    if settings.optimiser == "muon":
        muon = optax.chain(
            optax.contrib.scale_by_muon(weight_dimension_numbers=_matrices),
            optax.scale(_MUON_RATE),
            optax.add_decayed_weights(_MUON_DECAY),
        )
        steps = optax.partition({"adam": steps, "muon": muon}, _trained_by(layout))
    return optax.chain(optax.clip_by_global_norm(MAX_GRADIENT_NORM), steps)


def _matrices(parameters: Weights) -> Weights:
    return jax.tree.map(lambda _: optax.contrib.MuonDimensionNumbers(), parameters)


def _trained_by(layout: Tensors) -> dict[str, str]:
    shapes = layout.shapes.items()
    return {name: "muon" if len(shape) == 2 and name not in layout.heads else "adam" for name, shape in shapes}


def initial_state(layout: Tensors, settings: PpoSettings, parameters: Weights) -> tuple[list[Any], Any]:
    """The parameters with a fresh optimiser, as a flat list of arrays, and the structure that they go in."""
    return jax.tree.flatten((parameters, _optimiser(layout, settings).init(parameters)))


@lru_cache(maxsize=4)
def updater(layout: Layout | SharedLayout, settings: PpoSettings, structure: Any) -> Callable[..., Any]:
    """A function (state, rollout, minibatches, remaining) -> (state, metrics).

    `minibatches` has a row of row numbers for each step, and `remaining` scales the learning rate and the entropy.
    """

    def loss(parameters: Weights, sample: Rollout, entropy_weight: Any) -> tuple[Any, dict[str, Any]]:
        outputs = forward(layout, parameters, sample.observations)
        logprobs = jax.nn.log_softmax(outputs[:, :-1] + sample.penalties)
        taken = jax.nn.one_hot(sample.choices, logprobs.shape[1])
        log_ratio = (logprobs * taken).sum(axis=1) - sample.logprobs
        ratio = jnp.exp(log_ratio)
        advantages = (sample.advantages - sample.advantages.mean()) / (sample.advantages.std() + 1e-8)

        clipped = ratio.clip(1 - settings.clip, 1 + settings.clip)
        policy_loss = -jnp.minimum(ratio * advantages, clipped * advantages).mean()
        value_loss = jnp.square(outputs[:, -1] * settings.value_scale - (sample.values + sample.advantages)).mean()
        entropy = -(jnp.exp(logprobs) * logprobs).sum(axis=1).mean()
        return policy_loss + settings.value_weight * value_loss - entropy_weight * entropy, {
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "approx_kl": (ratio - 1 - log_ratio).mean(),
            "clip_fraction": (clipped != ratio).mean(),
        }

    def update(state: list[Any], rollout: Rollout, minibatches: Any, remaining: Any) -> tuple[list[Any], Any]:
        def descend(state: Any, rows: Any) -> tuple[Any, dict[str, Any]]:
            parameters, moments = state
            sample = jax.tree.map(lambda column: column.at[rows].get(mode="promise_in_bounds"), rollout)
            gradients, metrics = jax.grad(loss, has_aux=True)(parameters, sample, settings.entropy * remaining)
            steps, moments = _optimiser(layout, settings).update(gradients, moments, parameters)
            rate = settings.learning_rate * remaining
            return (jax.tree.map(lambda value, step: value - rate * step, parameters, steps), moments), metrics

        state, metrics = jax.lax.scan(descend, jax.tree.unflatten(structure, state), minibatches)
        return jax.tree.leaves(state), jax.tree.map(jnp.mean, metrics)

    return jax.jit(update)

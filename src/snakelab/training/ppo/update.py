"""The clipped update, in JAX, on a GPU where there is one."""

import math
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
_PRIORITIES = 0.3, 4  # what every move's priority starts from, and where it stops, in mean absolute advantages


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


def subsample(advantages: Any, count: int) -> tuple[Any, Any]:
    """`count` places in a shuffled minibatch, and weights with which a sum over them estimates a mean over it all.

    A move's gradient grows with its advantage, and most advantages are near zero. So moves are drawn in proportion to
    theirs, at even steps along the running total, and weighted back: importance sampling by systematic resampling.
    """
    sizes = jnp.abs(advantages)
    priorities = jnp.minimum(_PRIORITIES[0] + sizes / (sizes.mean() + 1e-8), _PRIORITIES[1])
    totals = jnp.cumsum(priorities)
    places = jnp.searchsorted(totals, (jnp.arange(count) + 0.5) * totals[-1] / count).clip(max=len(totals) - 1)
    return places, totals[-1] / (priorities[places] * count * len(totals))


@lru_cache(maxsize=4)
def updater(layout: Layout | SharedLayout, settings: PpoSettings, structure: Any) -> Callable[..., Any]:
    """A function (state, rollout, minibatches, remaining) -> (state, metrics).

    `minibatches` has a row of row numbers for each step, and `remaining` scales the learning rate and the entropy.
    """

    def loss(parameters: Weights, sample: Rollout, advantages: Any, weights: Any, entropy_weight: Any) -> Any:
        def mean(values: Any) -> Any:
            return values.mean() if weights is None else (values * weights).sum()

        outputs = forward(layout, parameters, sample.observations)
        logprobs = jax.nn.log_softmax(outputs[:, :-1] + sample.penalties)
        taken = jax.nn.one_hot(sample.choices, logprobs.shape[1])
        log_ratio = (logprobs * taken).sum(axis=1) - sample.logprobs
        ratio = jnp.exp(log_ratio)

        clipped = ratio.clip(1 - settings.clip, 1 + settings.clip)
        policy_loss = -mean(jnp.minimum(ratio * advantages, clipped * advantages))
        value_loss = mean(jnp.square(outputs[:, -1] * settings.value_scale - (sample.values + sample.advantages)))
        entropy = -mean((jnp.exp(logprobs) * logprobs).sum(axis=1))
        return policy_loss + settings.value_weight * value_loss - entropy_weight * entropy, {
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "approx_kl": mean(ratio - 1 - log_ratio),
            "clip_fraction": mean(clipped != ratio),
        }

    def update(state: list[Any], rollout: Rollout, minibatches: Any, remaining: Any) -> tuple[list[Any], Any]:
        def descend(state: Any, rows: Any) -> tuple[Any, dict[str, Any]]:
            parameters, moments = state
            advantages, weights = rollout.advantages[rows], None
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            if settings.subsample < 1:
                places, weights = subsample(advantages, math.ceil(settings.subsample * settings.minibatch))
                rows, advantages = rows[places], advantages[places]
            sample = jax.tree.map(lambda column: column.at[rows].get(mode="promise_in_bounds"), rollout)
            entropy_weight = settings.entropy * remaining
            gradients, metrics = jax.grad(loss, has_aux=True)(parameters, sample, advantages, weights, entropy_weight)
            steps, moments = _optimiser(layout, settings).update(gradients, moments, parameters)
            rate = settings.learning_rate * remaining
            return (jax.tree.map(lambda value, step: value - rate * step, parameters, steps), moments), metrics

        state, metrics = jax.lax.scan(descend, jax.tree.unflatten(structure, state), minibatches)
        return jax.tree.leaves(state), jax.tree.map(jnp.mean, metrics)

    return jax.jit(update)

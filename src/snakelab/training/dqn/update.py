"""The update, in JAX, on a GPU where there is one."""

from functools import partial
from typing import Any, NamedTuple

from snakelab.agents import Layout
from snakelab.training.dqn.replay import Samples
from snakelab.training.gradients import Weights, forward, jax, optax

jnp = jax.numpy
flatten: Any = jax.tree.flatten  # gives a learner's arrays, and the structure that they go in
_ADAM = optax.scale_by_adam()


class Learner(NamedTuple):
    network: Weights
    target: Weights
    moments: Any  # Adam's


def new_learner(network: Weights) -> Learner:
    return Learner(network, network, _ADAM.init(network))


@partial(jax.jit, static_argnums=(0, 1))
def update(
    layout: Layout, steps: int, learner: Learner, samples: Samples, rate: float, tau: float
) -> tuple[Learner, tuple[Any, Any]]:
    """A gradient step on each of `steps` equal parts of the samples. Also gives the mean loss and score."""

    def loss(network: Weights, minibatch: Samples) -> tuple[Any, Any]:
        later = forward(layout, learner.target, minibatch.later_observations)
        best = jnp.where(minibatch.later_allowed, later, -jnp.inf).max(axis=1)
        targets = minibatch.rewards + minibatch.discounts * best
        scores = forward(layout, network, minibatch.observations)
        taken = (scores * jax.nn.one_hot(minibatch.choices, layout.outputs)).sum(axis=1)
        return (minibatch.weights * jnp.square(taken - targets)).mean(), taken.mean()

    def descend(state: tuple[Weights, Any], minibatch: Samples) -> tuple[tuple[Weights, Any], tuple[Any, Any]]:
        network, moments = state
        metrics, gradients = jax.value_and_grad(loss, has_aux=True)(network, minibatch)
        changes, moments = _ADAM.update(gradients, moments)
        return (jax.tree.map(lambda value, change: value - rate * change, network, changes), moments), metrics

    minibatches = jax.tree.map(lambda column: column.reshape(steps, -1, *column.shape[1:]), samples)
    (network, moments), metrics = jax.lax.scan(descend, (learner.network, learner.moments), minibatches)
    target = optax.incremental_update(network, learner.target, tau)
    return Learner(network, target, moments), jax.tree.map(jnp.mean, metrics)

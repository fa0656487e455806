"""The deep Q-learning trainer: play into the replay buffer, then learn from moves drawn out of it."""

import math
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Population, Rewards
from snakelab.arena.arena import Arena
from snakelab.arena.batch import new_batch, tensors_of
from snakelab.errors import DivergenceError, InputError
from snakelab.game import Purpose, derive, series
from snakelab.jit import scratch
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.dqn.acting import Turn, play
from snakelab.training.dqn.replay import new_replay, new_samples, sample
from snakelab.training.dqn.settings import DqnSettings
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkRecipe
from snakelab.training.trainer import Fraction, Recipe, Round, Trainer, game_metrics, trainer_keys

MAX_REPLAY_BYTES = 2**28
_MAX_SAMPLE_BYTES = 2**30


class DqnRecipe(NetworkRecipe):
    editable: ClassVar[tuple[str, ...]] = (
        *Recipe.editable,
        *trainer_keys("minibatch gradient_steps learning_rate decay discount n_step tau epsilon_* temperature"),
    )  # Not the rewards: the buffer holds those that were given.
    unit: ClassVar[str] = "steps"

    rewards: Rewards = Field(default_factory=Rewards)
    trainer: DqnSettings = Field(default_factory=DqnSettings)

    def blank_agent(self) -> Agent:
        if self.network.activation == "threshold" or not self.network.bias:
            raise InputError("dqn needs biases, and an activation with a gradient: relu, tanh or linear.")
        return self.blank_network(per_move=False)

    def new_trainer(self, agent: Agent, arena: Arena) -> "DqnTrainer":
        return DqnTrainer(self, agent, arena)


def _slots(settings: DqnSettings, inputs: int, choices: int) -> int:
    """In each game's ring."""
    fitting = MAX_REPLAY_BYTES // (4 * inputs + choices + 6) // settings.games
    if fitting <= settings.horizon:
        raise InputError(
            f"With {inputs:,} inputs, games × horizon moves don't fit in the replay buffer's "
            f"{MAX_REPLAY_BYTES >> 20} MB. Lower trainer.games or trainer.horizon."
        )
    if settings.buffer < settings.games * settings.horizon:
        raise InputError(f"trainer.buffer must hold games × horizon moves, {settings.games * settings.horizon:,}.")
    return min(settings.buffer // settings.games + 1, fitting)


def _shares(count: int, parts: int) -> list[tuple[int, int]]:
    return list(pairwise(np.linspace(0, count, min(parts, count) + 1).astype(int).tolist()))


class DqnTrainer(Trainer):
    def __init__(self, recipe: DqnRecipe, blank: Agent, arena: Arena) -> None:
        from snakelab.training.dqn import update

        self._settings = settings = recipe.trainer
        self._seed, self._blank, self._arena, self._update = recipe.seed, blank, arena, update
        self._layout = layout = Population.of(blank).layout
        slots, rows = _slots(settings, layout.inputs, layout.outputs), settings.minibatch * settings.gradient_steps
        if 4 * max(rows * (2 * layout.inputs + 8), settings.minibatch * sum(layout.sizes)) > _MAX_SAMPLE_BYTES:
            raise InputError(
                f"An update would take over {_MAX_SAMPLE_BYTES >> 20:,} MB. Lower trainer.minibatch or "
                "trainer.gradient_steps."
            )
        self.replay = new_replay(settings.games, slots, layout.inputs, layout.outputs)
        self.samples = new_samples(rows, layout.inputs, layout.outputs)
        self._results = scratch((settings.games, settings.horizon, 3), np.float64)

        self._batch = new_batch(recipe.world, settings.games, recipe.sense, recipe.moves, recipe.rewards)
        self._batch.series[:] = [derive(series(recipe.seed, Purpose.TRAINING), i) for i in range(settings.games)]
        self._game_shares, self._row_shares = _shares(settings.games, arena.workers), _shares(rows, arena.workers)
        self._players = [blank.compile(recipe.board) for _ in self._game_shares]

        self.learner = update.new_learner(self._first_weights())
        self.spent = {"episodes": 0, "steps": 0}
        self._ended: list[np.ndarray] = []  # for each update of this round: its games' scores, endings and returns
        self._losses: list[list[float]] = []

    def _first_weights(self) -> dict[str, np.ndarray]:
        """Uniform in ±1 / √inputs, layer by layer, as PyTorch starts them."""
        random, weights = np.random.default_rng([self._seed]), {}
        for name, shape in self._layout.shapes.items():
            bound = 1 / math.sqrt(self._layout.sizes[int(name.partition(".")[0])])
            weights[name] = random.uniform(-bound, bound, shape).astype(np.float32)
        return weights

    @property
    def _genes(self) -> np.ndarray:
        return self._layout.join(self.learner.network)

    @property
    def _made(self) -> int:
        """Moves of each game."""
        return self.spent["steps"] // self._settings.games

    def begin(self, start: Population | None) -> None:
        if start is not None:
            genes = start.genes_like(self._blank, "The recipe")[0]
            self.learner = self._update.new_learner(self._layout.split(genes.astype(np.float32)))

    def warm_up(self) -> None:
        """No games, no draws, and an update that is thrown away."""
        self._play(0.0, [(0, 0)])
        self._draw([(0, 0)])
        self._updated(0.0)

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        """Whole turns of playing and learning, until `count` more steps are made or the budget is spent."""
        settings, goal, first = self._settings, self.spent["steps"] + count, True
        while first or (self.spent["steps"] < goal and fraction(self.spent) < 1):
            along, first = fraction(self.spent), False
            epsilon = settings.epsilon_start + (settings.epsilon_end - settings.epsilon_start) * along
            rate = settings.learning_rate * (1 - (1 - settings.decay) * along)
            live.rest()
            live.pace.wait()
            self._play(epsilon, self._game_shares)
            self._ended.append(self._results[self._results[..., 1] != 0])
            self.spent = {
                "episodes": self.spent["episodes"] + len(self._ended[-1]),
                "steps": self.spent["steps"] + settings.games * settings.horizon,
            }
            self._draw(self._row_shares)
            self.learner, losses = self._updated(rate)
            if not (np.isfinite(losses).all() and np.isfinite(self._genes).all()):
                raise DivergenceError("Training has diverged. Try a lower trainer.learning_rate, or smaller rewards.")
            self._losses.append(losses)

        (scores, endings, returns), (loss, mean_q) = np.concatenate(self._ended).T, np.mean(self._losses, axis=0)
        self._ended, self._losses = [], []
        metrics = {
            **game_metrics(scores, endings.astype(int), self._batch.games.state.column("score")),
            "mean_return": float((returns if returns.size else self._batch.returns).mean()),
            "epsilon": epsilon,
            "loss": float(loss),
            "mean_q": float(mean_q),
            "learning_rate": rate,
            "buffered": settings.games * min(self._made, self.replay.choices.shape[1] - 1),
        }
        return Round(self._genes, metrics)

    def _play(self, epsilon: float, shares: list[tuple[int, int]]) -> None:
        genes, turn = self._genes, Turn(self._made, float(epsilon), float(self._settings.temperature), self._results)
        calls = [
            (self._batch, *player, genes, turn, self.replay, share)
            for player, share in zip(self._players, shares, strict=False)
        ]
        self._arena.run(play, calls)

    def _draw(self, shares: list[tuple[int, int]]) -> None:
        key = int(np.random.default_rng([self._seed, self.spent["steps"], 1]).integers(2**63))
        shared = self.replay, self._made, self._settings.n_step, float(self._settings.discount), key, self.samples
        self._arena.run(sample, [(*shared, share) for share in shares])

    def _updated(self, rate: float) -> tuple[Any, list[float]]:
        settings = self._settings
        learner, losses = self._update.update(
            self._layout, settings.gradient_steps, self.learner, self.samples, rate, float(settings.tau)
        )
        return learner, [float(each) for each in losses]

    def _arrays(self) -> dict[str, np.ndarray]:
        return tensors_of(self._batch) | {f"replay.{name}": array for name, array in self.replay._asdict().items()}

    def save(self) -> Checkpoint:
        leaves, _ = self._update.flatten(self.learner)
        arrays = {f"learner.{index}": leaf for index, leaf in enumerate(leaves)} | self._arrays()
        if self._losses:
            arrays |= {"round.games": np.concatenate(self._ended), "round.losses": self._losses}
        return Checkpoint({**self.spent}, {name: np.array(array, ndmin=1, order="C") for name, array in arrays.items()})

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.fill(self._arrays())
        if "round.losses" in checkpoint.tensors:
            self._ended, self._losses = [checkpoint.tensors["round.games"]], checkpoint.tensors["round.losses"].tolist()
        leaves, structure = self._update.flatten(self.learner)
        self.learner = structure.unflatten(
            checkpoint.tensor(f"learner.{index}", leaf.shape or (1,)).reshape(leaf.shape)
            for index, leaf in enumerate(leaves)
        )
        self.spent = {name: checkpoint.facts[name] for name in self.spent}

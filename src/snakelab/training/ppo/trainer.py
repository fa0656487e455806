"""The PPO trainer: play, then update. The actor and the critic share all layers but the last."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Network, Population
from snakelab.arena.arena import Arena
from snakelab.arena.batch import MAX_CELLS, new_batch, tensors_of
from snakelab.arena.rewards import Rewards
from snakelab.errors import DivergenceError, InputError
from snakelab.game import Board, Purpose, derive, new_state, series
from snakelab.jit import scratch
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkRecipe
from snakelab.training.ppo.retries import COPIES, Retries
from snakelab.training.ppo.rollout import RolloutSettings, collect, new_rollout
from snakelab.training.ppo.settings import PpoSettings, defaults_for
from snakelab.training.trainer import Fraction, Recipe, Round, Trainer, game_metrics, trainer_keys

_LOSSES = ("approx_kl", "clip_fraction", "entropy", "policy_loss", "value_loss")


class PpoRecipe(NetworkRecipe):
    editable: ClassVar[tuple[str, ...]] = (
        *Recipe.editable,
        "rewards.*",
        *trainer_keys("minibatch epochs learning_rate entropy decay clip discount gae_lambda value_weight"),
    )
    unit: ClassVar[str] = "steps"

    rewards: Rewards = Field(default_factory=Rewards)
    trainer: PpoSettings

    @classmethod
    def defaults(cls, board: Board, sense: str, start: Agent | None) -> dict[str, Any]:
        """An agent to start from brings its own sense, moves and network."""
        values = defaults_for(board, sense)
        if start and isinstance(start.decider, Network):
            *hidden, _ = start.decider.layout.layers
            network = {
                "hidden": [layer.units for layer in hidden],
                "activation": start.decider.layout.layers[0].activation,
            }
            values |= {"sense": start.sense, "moves": start.moves.model_dump(), "network": network}
        return values

    def blank_agent(self) -> Agent:
        if self.network.activation == "threshold" or not self.network.bias:
            raise InputError("ppo needs biases, and an activation with a gradient: relu, tanh or linear.")
        return self.blank_network(per_move=False)

    def new_trainer(self, agent: Agent, arena: Arena) -> "PpoTrainer":
        return PpoTrainer(self, agent, arena)


class PpoTrainer(Trainer):
    def __init__(self, recipe: PpoRecipe, blank: Agent, arena: Arena) -> None:
        from snakelab.training.ppo import update

        self._settings = settings = recipe.trainer
        self._seed, self._blank, self._arena = recipe.seed, blank, arena
        self._actor = Population.of(blank).layout
        inputs, choices, rows = self._actor.inputs, self._actor.sizes[-1], settings.games * settings.horizon
        if rows * inputs > MAX_CELLS:
            raise InputError(f"games × horizon × {inputs:,} inputs is past the limit of {MAX_CELLS:,}.")
        self._layout = layout = recipe.network.layout(inputs, choices, value=True)

        self._batch = new_batch(recipe.world, settings.games, recipe.sense, recipe.moves, recipe.rewards)
        self._batch.series[:] = [derive(series(recipe.seed, Purpose.TRAINING), i) for i in range(settings.games)]
        kept = COPIES * settings.games if settings.retries else 1
        saved = new_state(recipe.board, kept), scratch(kept, np.float64)
        spacing = max(recipe.board.cells // 8, 8)  # Copying a position then costs little for each move.
        self._retries = Retries(*saved, scratch(settings.games, np.int64), settings.retries, spacing)
        self._rollout, self._transitions = new_rollout(rows, inputs, choices)
        self._method = RolloutSettings(
            horizon=settings.horizon,
            discount=float(settings.discount),
            gae_lambda=float(settings.gae_lambda),
            value_scale=float(settings.value_scale),
        )
        with_value = replace(blank, decider=Network(layout, np.zeros(layout.genes)))
        # More shares than workers, so that one worker that is held up doesn't hold up the rest.
        edges = np.linspace(0, settings.games, min(4 * arena.workers, settings.games) + 1).astype(int).tolist()
        self._shares = list(pairwise(edges))
        self._players = [with_value.compile(recipe.board) for _ in self._shares]

        self._initial_state = update.initial_state
        self._state, self._structure = update.initial_state(settings, self._first_parameters())
        self._update = update.updater(layout, settings, self._structure)
        self.spent = {"episodes": 0, "steps": 0}
        self._ended: list[np.ndarray] = []  # for each rollout of this round: its games' scores, endings and returns
        self._losses: list[list[float]] = []

    def _first_parameters(self) -> dict[str, np.ndarray]:
        """He's initialisation, and a last layer so small that every move starts equally likely."""
        random, parameters = np.random.default_rng([self._seed]), {}
        for name, shape in self._layout.shapes.items():
            last = name.startswith(f"{len(self._layout.layers) - 1}.")
            scale = math.sqrt(2 / shape[1]) * (0.01 if last else 1) if len(shape) == 2 else 0
            parameters[name] = random.normal(0, scale, shape).astype(np.float32)
        return parameters

    @property
    def _parameters(self) -> dict[str, np.ndarray]:
        return {name: np.asarray(value) for name, value in self._structure.unflatten(self._state)[0].items()}

    def begin(self, start: Population | None) -> None:
        if start is not None:
            parameters = self._first_parameters()
            for name, tensor in self._actor.split(start.genes_like(self._blank, "The recipe")[0]).items():
                parameters[name][: len(tensor)] = tensor
            self._state, _ = self._initial_state(self._settings, parameters)

    def warm_up(self) -> None:
        """No games, and an update that is thrown away."""
        self._collect([(0, 0)])
        self._update(self._state, self._rollout, self._minibatches(), 1.0)[1]["entropy"].block_until_ready()

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        """Whole rollouts, until `count` more steps are made or the budget is spent."""
        goal, first = self.spent["steps"] + count, True
        while first or (self.spent["steps"] < goal and fraction(self.spent) < 1):
            remaining, first = 1 - (1 - self._settings.decay) * fraction(self.spent), False
            live.rest()
            live.pace.wait()
            self._collect(self._shares)
            transitions, over = self._transitions, self._transitions.endings != 0
            self._ended.append(
                np.column_stack([transitions.scores[over], transitions.endings[over], transitions.returns[over]])
            )
            self._losses.append(self._improve(remaining))
            self.spent = {
                "episodes": self.spent["episodes"] + int(over.sum()),
                "steps": self.spent["steps"] + len(over),
            }

        (scores, endings, returns), losses = np.concatenate(self._ended).T, np.mean(self._losses, axis=0)
        self._ended, self._losses = [], []
        targets = self._rollout.values + self._rollout.advantages
        metrics = {
            **game_metrics(scores, endings.astype(int), self._batch.games.state.column("score")),
            "mean_return": float((returns if returns.size else self._batch.returns).mean()),
            **dict(zip(_LOSSES, losses.tolist(), strict=True)),
            "explained_variance": float(1 - self._rollout.advantages.var() / (targets.var() + 1e-12)),
            "learning_rate": self._settings.learning_rate * remaining,
        }
        actor = {name: self._parameters[name][: shape[0]] for name, shape in self._actor.shapes.items()}
        return Round(self._actor.join(actor), metrics)

    def _collect(self, shares: list[tuple[int, int]]) -> None:
        genes, shared = self._layout.join(self._parameters), (self._method, self._rollout, self._transitions)
        calls = [
            (self._batch, self._retries, *player, genes, *shared, share)
            for player, share in zip(self._players, shares, strict=False)
        ]
        self._arena.run(collect, calls)

    def _minibatches(self) -> np.ndarray:
        settings, rows = self._settings, len(self._rollout.choices)
        random = np.random.default_rng([self._seed, self.spent["steps"], 1])
        order = np.concatenate([random.permutation(rows) for _ in range(settings.epochs)]).astype(np.int32)
        return order.reshape(-1, settings.minibatch)

    def _improve(self, remaining: float) -> list[float]:
        self._state, metrics = self._update(self._state, self._rollout, self._minibatches(), remaining)
        if not all(np.isfinite(values).all() for values in self._parameters.values()):
            raise DivergenceError("Training has diverged. Try a lower trainer.learning_rate, or smaller rewards.")
        return [float(metrics[name]) for name in _LOSSES]

    def _games(self) -> dict[str, np.ndarray]:
        retries = self._retries
        kept = retries.saved.tensors("saved.games") | {"saved.batch.returns": retries.returns, "retries": retries.used}
        return tensors_of(self._batch) | (kept if retries.most else {})

    def save(self) -> Checkpoint:
        arrays = {f"state.{index}": array for index, array in enumerate(self._state)} | self._games()
        if self._losses:
            arrays |= {"round.games": np.concatenate(self._ended), "round.losses": self._losses}
        return Checkpoint({**self.spent}, {name: np.array(array, ndmin=1) for name, array in arrays.items()})

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.fill(self._games())
        if "round.losses" in checkpoint.tensors:
            self._ended, self._losses = [checkpoint.tensors["round.games"]], checkpoint.tensors["round.losses"].tolist()
        self._state = [
            checkpoint.tensor(f"state.{index}", array.shape or (1,)).reshape(array.shape)
            for index, array in enumerate(self._state)
        ]
        self.spent = {name: checkpoint.facts[name] for name in self.spent}

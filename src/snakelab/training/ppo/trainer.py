"""The PPO trainer: play, then update. The actor and the critic share all layers but the last."""

import math
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from snakelab.agents.agent import Agent
from snakelab.agents.moves import Moves
from snakelab.agents.network import Network
from snakelab.agents.player import Needs
from snakelab.arena.arena import Arena
from snakelab.envs.batch import MAX_CELLS, new_batch, state_of
from snakelab.envs.rewards import Rewards
from snakelab.errors import InputError
from snakelab.formats.population import Population
from snakelab.game.board import Board
from snakelab.game.streams import Purpose, derive, series
from snakelab.jit import scratch
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.episodes import game_metrics
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkSettings, blank_network
from snakelab.training.ppo.retries import COPIES, Retries
from snakelab.training.ppo.rollout import Method, collect, new_rollout
from snakelab.training.ppo.settings import PpoSettings, suited_to
from snakelab.training.trainer import Fraction, Recipe, Round


class PpoRecipe(Recipe):
    unit: ClassVar[str] = "steps"

    network: NetworkSettings = Field(default_factory=NetworkSettings)
    moves: Moves = Field(default_factory=Moves)
    rewards: Rewards = Field(default_factory=Rewards)
    trainer: PpoSettings = Field(default_factory=PpoSettings)

    @classmethod
    def defaults(cls, board: Board, sense: str, start: Agent | None) -> dict[str, Any]:
        """An agent to start from brings its own sense, moves and network."""
        values = suited_to(board, sense)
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
        network = blank_network(self.network, self.sense, self.moves, self.board, per_move=False)
        return Agent(self.name, network, self.sense, self.moves, self.world)

    def new_trainer(self, agent: Agent, arena: Arena) -> "PpoTrainer":
        return PpoTrainer(self, agent, arena)


class PpoTrainer:
    def __init__(self, recipe: PpoRecipe, blank: Agent, arena: Arena) -> None:
        from snakelab.training.ppo import update

        self._settings = settings = recipe.trainer
        self._seed, self._blank, self._arena = recipe.seed, blank, arena
        self._actor = Population.of(blank).layout
        inputs, choices, rows = self._actor.inputs, self._actor.sizes[-1], settings.games * settings.horizon
        if rows * inputs > MAX_CELLS:
            raise InputError(f"games × horizon × {inputs:,} inputs is past the limit of {MAX_CELLS:,}.")
        self._layout = layout = recipe.network.layout(inputs, choices + 1)

        self._batch = new_batch(recipe.world, settings.games, recipe.sense, recipe.moves, recipe.rewards)
        self._batch.series[:] = [derive(series(recipe.seed, Purpose.TRAINING), i) for i in range(settings.games)]
        kept = COPIES * settings.games if settings.retries else 1
        saved = new_batch(recipe.world, kept, recipe.sense, recipe.moves, recipe.rewards)
        spacing = max(recipe.board.cells // 8, 8)  # Copying a position then costs little for each move.
        self._retries = Retries(saved, scratch(settings.games, np.int64), settings.retries, spacing)
        self._rollout, self._trail = new_rollout(rows, inputs, choices)
        self._method = Method(
            horizon=settings.horizon,
            discount=float(settings.discount),
            gae_lambda=float(settings.gae_lambda),
            value_scale=float(settings.value_scale),
            skips_reversal=recipe.moves.exclude == "reversal",
            skips_fatal=recipe.moves.exclude == "fatal",
        )
        network, needs = Network(layout, np.zeros(layout.genes)), Needs(recipe.board, None, inputs, inputs, choices + 1)
        # More shares than workers, so that one worker that is held up doesn't hold up the rest.
        edges = np.linspace(0, settings.games, min(4 * arena.workers, settings.games) + 1).astype(int).tolist()
        self._seats = [(*network.build(needs), share) for share in pairwise(edges)]

        self._new_state = update.new_state
        self._state, self._structure = update.new_state(settings, self._first_parameters())
        self._update = update.updater(layout, settings, self._structure)
        self.spent = {"episodes": 0, "steps": 0}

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
            self._state, _ = self._new_state(self._settings, parameters)

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        """Whole rollouts, until `count` more steps are made or the budget is spent."""
        goal, ended = self.spent["steps"] + count, []
        losses: list[dict[str, float]] = []
        while not losses or (self.spent["steps"] < goal and fraction(self.spent) < 1):
            remaining = 1 - (1 - self._settings.decay) * fraction(self.spent)
            live.rest()
            live.pace.wait()
            self._collect()
            over = self._trail.endings != 0
            ended.append([column[over] for column in (self._trail.scores, self._trail.endings, self._trail.returns)])
            losses.append(self._improve(remaining))
            self.spent = {
                "episodes": self.spent["episodes"] + int(over.sum()),
                "steps": self.spent["steps"] + len(over),
            }

        scores, endings, returns = (np.concatenate(column) for column in zip(*ended, strict=True))
        targets = self._rollout.values + self._rollout.advantages
        metrics = {
            **game_metrics(scores, endings, self._batch.games.snakes["score"]),
            "mean_return": float((returns if returns.size else self._batch.returns).mean()),
            **{name: float(np.mean([each[name] for each in losses])) for name in losses[0]},
            "explained_variance": float(1 - self._rollout.advantages.var() / (targets.var() + 1e-12)),
            "learning_rate": self._settings.learning_rate * remaining,
        }
        actor = {name: self._parameters[name][: shape[0]] for name, shape in self._actor.shapes.items()}
        return Round(self._actor.join(actor), metrics)

    def _collect(self) -> None:
        genes, shared = self._layout.join(self._parameters), (self._method, self._rollout, self._trail)
        if not np.isfinite(genes).all():
            raise InputError("Training has diverged. Try a lower trainer.learning_rate, or smaller rewards.")
        calls = [
            (self._batch, self._retries, judge, scratch(size, np.float32), genes, *shared, share)
            for judge, size, share in self._seats
        ]
        self._arena.run(collect, calls)

    def _improve(self, remaining: float) -> dict[str, float]:
        settings, rows = self._settings, len(self._rollout.choices)
        random = np.random.default_rng([self._seed, self.spent["steps"], 1])
        order = np.concatenate([random.permutation(rows) for _ in range(settings.epochs)]).astype(np.int32)
        self._state, metrics = self._update(
            self._state, self._rollout, order.reshape(-1, settings.minibatch), remaining
        )
        return {name: float(value) for name, value in metrics.items()}  # This waits, so the rollout is free again.

    def _games(self) -> dict[str, np.ndarray]:
        retries = {f"saved.{name}": array for name, array in state_of(self._retries.saved).items()}
        return {**state_of(self._batch), **(retries | {"retries": self._retries.used} if self._retries.most else {})}

    def save(self) -> Checkpoint:
        arrays = {f"state.{index}": array for index, array in enumerate(self._state)} | self._games()
        return Checkpoint({**self.spent}, {name: np.array(array, ndmin=1) for name, array in arrays.items()})

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.fill(self._games())
        self._state = [
            checkpoint.tensor(f"state.{index}", array.shape or (1,)).reshape(array.shape)
            for index, array in enumerate(self._state)
        ]
        self.spent = {name: checkpoint.facts[name] for name in self.spent}

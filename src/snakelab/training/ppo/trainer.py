"""The PPO trainer: play, then update. The actor and the critic share all layers but the last."""

import math
from dataclasses import replace
from typing import Any, ClassVar, Self, cast

import numpy as np
from pydantic import Field, model_validator

from snakelab.agents import Agent, Critic, Layout, Network, Population, Rewards, SharedLayout, SharedNetwork
from snakelab.arena.arena import Arena
from snakelab.errors import DivergenceError, InputError
from snakelab.game import Board, World
from snakelab.runs.checkpoint import Checkpoint
from snakelab.senses.catalogue import find_sense
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkRecipe
from snakelab.training.ppo.course import new_courses
from snakelab.training.ppo.settings import SHARED_SENSE, PpoSettings, defaults_for
from snakelab.training.trainer import Fraction, Recipe, Round, Trainer, game_metrics, trainer_keys

_LOSSES = ("approx_kl", "clip_fraction", "entropy", "policy_loss", "value_loss")


class PpoRecipe(NetworkRecipe):
    editable: ClassVar[tuple[str, ...]] = (
        *Recipe.editable,
        "rewards.*",
        *trainer_keys("minibatch subsample epochs learning_rate entropy decay clip discount gae_lambda value_weight"),
    )
    unit: ClassVar[str] = "steps"

    rewards: Rewards = Field(default_factory=Rewards)
    trainer: PpoSettings

    @classmethod
    def defaults(cls, board: Board, sense: str, start: Agent | None) -> dict[str, Any]:
        """An agent to start from brings its own sense, moves and network."""
        values = defaults_for(board, sense or (start and start.sense) or "")
        if start and isinstance(start.decider, Network):
            *hidden, _ = start.decider.layout.layers
            network = {
                "hidden": [layer.units for layer in hidden],
                "activation": start.decider.layout.layers[0].activation,
            }
            values |= {"sense": start.sense, "moves": start.moves.model_dump(), "network": network}
            values["trainer"] |= {"share_weights": False}
        elif start and isinstance(start.decider, SharedNetwork):
            network = {"hidden": list(start.decider.layout.hidden)}
            values |= {"sense": start.sense, "moves": start.moves.model_dump(), "network": network}
            values["trainer"] |= {"share_weights": True}
        return values

    @model_validator(mode="after")
    def _boards_exist(self) -> Self:
        self.mix(1)
        return self

    def mix(self, games: int) -> list[tuple[World, int]]:
        """A larger board gets fewer games, so that each takes about as many steps."""
        others = [world for world in dict.fromkeys(self.worlds) if world != self.world]
        shares = (min(math.ceil(games * (self.board.cells / world.board.cells) ** 2), games) for world in others)
        return [*super().mix(games), *zip(others, shares, strict=True)]

    @property
    def worlds(self) -> list[World]:
        """In the order of their turns."""
        return [self.world, *self.worlds_of(self.trainer.boards)]

    def blank_agent(self) -> Agent:
        if self.network.activation == "threshold" or not self.network.bias:
            raise InputError("ppo needs biases, and an activation with a gradient: relu, tanh or linear.")
        agent = self.blank_network(per_move=False)
        if self.trainer.share_weights or self.trainer.keep_value:
            critic = Critic(rewards=self.rewards, discount=self.trainer.discount, scale=self.trainer.value_scale)
            agent = replace(agent, decider=self.blank_with_value(), critic=critic)
        for world in self.worlds[1:]:
            try:
                agent.require_fit(world.board)
            except InputError as error:
                raise InputError(f"{error} The sense {SHARED_SENSE} fits every board.") from None
        return agent

    def blank_with_value(self) -> Network | SharedNetwork:
        sense = find_sense(self.sense, self.moves.relative)
        fitted = sense.fit(self.board)
        if not self.trainer.share_weights:
            layout = self.network.layout(
                sense.shape(self.board, fitted)[0], self.moves.options(self.board).shape[1], value=True
            )
            return Network(layout, np.zeros(layout.genes))
        plain = self.network.activation == "relu" and not (self.moves.relative or self.moves.order)
        if not (plain and sense.per_move and self.network.hidden):
            raise InputError(
                "trainer.share_weights needs a sense with a row for each move, such as nearby; "
                "hidden layers of relu; and no moves.relative or moves.order."
            )
        shared = SharedLayout.parse({"inputs": len(fitted.names), "hidden": self.network.hidden}, prefix="network")
        return SharedNetwork(shared, np.zeros(shared.genes))

    def new_trainer(self, agent: Agent, arena: Arena) -> "PpoTrainer":
        return PpoTrainer(self, agent, arena)


def _layout_of(agent: Agent) -> Layout | SharedLayout:
    return cast(Network | SharedNetwork, agent.decider).layout


class PpoTrainer(Trainer):
    def __init__(self, recipe: PpoRecipe, blank: Agent, arena: Arena) -> None:
        from snakelab.training.ppo import update

        self._settings = settings = recipe.trainer
        self._seed, self._recipe = recipe.seed, recipe
        self._learner = replace(blank, decider=recipe.blank_with_value())
        self._layout = layout = _layout_of(self._learner)
        self._kept = _layout_of(blank)  # the part of it that a champion has
        self._rows = settings.games * settings.horizon
        self._courses = new_courses(recipe.worlds, self._learner, recipe, arena)
        self._course = self._courses[0]  # the latest to be played

        self._initial_state = update.initial_state
        self._state, self._structure = update.initial_state(layout, settings, self._first_parameters())
        self._update = update.updater(layout, settings, self._structure)
        self.spent = {"episodes": 0, "steps": 0}
        self._ended: list[np.ndarray] = []  # for each rollout of this round: its games' scores, endings and returns
        self._losses: list[list[float]] = []

    def _first_parameters(self) -> dict[str, np.ndarray]:
        """He's initialisation, and a last layer so small that every move starts equally likely."""
        random, parameters = np.random.default_rng([self._seed]), {}
        for name, shape in self._layout.shapes.items():
            scale = math.sqrt(2 / shape[1]) * (0.01 if name in self._layout.heads else 1) if len(shape) == 2 else 0
            parameters[name] = random.normal(0, scale, shape).astype(np.float32)
        return parameters

    @property
    def _parameters(self) -> dict[str, np.ndarray]:
        return {name: np.asarray(value) for name, value in self._structure.unflatten(self._state)[0].items()}

    def begin(self, start: Population | None) -> None:
        if start is not None:
            parameters = self._first_parameters()
            valued = self._settings.share_weights or (self._settings.keep_value and start.champion.critic)
            like = self._learner if valued else self._recipe.blank_network(per_move=False)
            for name, tensor in _layout_of(like).split(start.genes_like(like, "The recipe")[0]).items():
                parameters[name][: len(tensor)] = tensor
            self._state, _ = self._initial_state(self._layout, self._settings, parameters)

    def warm_up(self) -> None:
        """No games, and an update that is thrown away."""
        for course in self._courses:
            course.warm_up()
            self._update(self._state, course.rollout, self._minibatches(), 1.0)[1]["entropy"].block_until_ready()

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        """Whole rollouts, until `count` more steps are made or the budget is spent."""
        goal, first = self.spent["steps"] + count, True
        while first or (self.spent["steps"] < goal and fraction(self.spent) < 1):
            remaining, first = 1 - (1 - self._settings.decay) * fraction(self.spent), False
            live.rest()
            live.pace.wait()
            self._course = course = self._courses[self.spent["steps"] // self._rows % len(self._courses)]
            course.collect(self._layout.join(self._parameters))
            transitions, over = course.transitions, course.transitions.endings != 0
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
        batch, rollout = self._course.batch, self._course.rollout
        targets = rollout.values + rollout.advantages
        metrics = {
            **game_metrics(scores, endings.astype(int), batch.games.state.column("score")),
            "mean_return": float((returns if returns.size else batch.returns).mean()),
            **dict(zip(_LOSSES, losses.tolist(), strict=True)),
            "explained_variance": float(1 - rollout.advantages.var() / (targets.var() + 1e-12)),
            "learning_rate": self._settings.learning_rate * remaining,
        }
        return Round(self._kept.part_of(self._parameters), metrics)

    def _minibatches(self) -> np.ndarray:
        settings, rows = self._settings, self._rows
        random = np.random.default_rng([self._seed, self.spent["steps"], 1])
        order = np.concatenate([random.permutation(rows) for _ in range(settings.epochs)]).astype(np.int32)
        return order.reshape(-1, settings.minibatch)

    def _improve(self, remaining: float) -> list[float]:
        self._state, metrics = self._update(self._state, self._course.rollout, self._minibatches(), remaining)
        if not all(np.isfinite(values).all() for values in self._parameters.values()):
            raise DivergenceError("Training has diverged. Try a lower trainer.learning_rate, or smaller rewards.")
        return [float(metrics[name]) for name in _LOSSES]

    def _games(self) -> dict[str, np.ndarray]:
        return {
            f"board.{turn}." * bool(turn) + name: tensor
            for turn, course in enumerate(self._courses)
            for name, tensor in course.tensors().items()
        }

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

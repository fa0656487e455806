"""The Q-learning trainer, which goes by episodes or by single moves."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Moves, Population, Rewards, Table, fixed_positions, state_codes
from snakelab.arena.arena import Arena
from snakelab.arena.batch import new_batch, tensors_of
from snakelab.errors import InputError
from snakelab.game import Board, Purpose, series
from snakelab.jit import entry_point
from snakelab.play.game import Game
from snakelab.runs.checkpoint import Checkpoint
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Sense
from snakelab.settings import Settings
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.q_learning.learning import Learner, learn
from snakelab.training.trainer import Fraction, Recipe, Round, Trainer, game_metrics, trainer_keys

_MOVES_AT_ONCE = 1_000_000  # Ctrl-C waits for the kernel.


class QSettings(Settings):
    kind: Literal["q-learning"] = "q-learning"
    learning_rate: float = Field(0.01, ge=0, le=1, description="How far each move shifts a score toward what followed.")
    discount: float = Field(0.9, ge=0, le=1, description="How much the next move's best score counts.")
    epsilon_start: float = Field(0.9, ge=0, le=1, description="The chance of a random move at the start.")
    epsilon_end: float = Field(
        0, ge=0, le=1, description="That chance at the end of the budget. It falls in a straight line."
    )


class QRecipe(Recipe):
    editable: ClassVar[tuple[str, ...]] = (
        *Recipe.editable,
        "rewards.*",
        *trainer_keys("learning_rate discount epsilon_*"),
    )
    unit: ClassVar[str] = "episodes"

    moves: Moves = Field(default_factory=Moves)
    rewards: Rewards = Field(default_factory=Rewards)
    trainer: QSettings = Field(default_factory=QSettings)

    def blank_agent(self) -> Agent:
        if self.moves.exclude != "nothing":
            raise InputError("A table learns the score of every move, so none can be excluded.")
        if self.moves.relative and self.sense == "danger":
            raise InputError("The sense 'danger' doesn't show the heading, so its moves can't be relative.")
        table = Table.empty(state_codes(find_sense(self.sense), self.board), self.moves.options(self.board).shape[1])
        return Agent(self.name, table, self.sense, self.moves, self.world)

    def new_trainer(self, agent: Agent, arena: Arena) -> "QTrainer":
        return QTrainer(self, agent)


def _require_binary(sense: Sense, board: Board) -> None:
    """Before there is a run folder. An input that goes astray only in rare positions is caught when it does."""
    for game in fixed_positions(board):
        for index, value in enumerate(game.observe(sense)):
            if value not in (0, 1):
                raise InputError(
                    f"A table needs every input to be 0 or 1, and input {index} of the sense '{sense.name}' can be "
                    f"{value:g}. The recipe dqn takes any numbers."
                )


class QTrainer(Trainer):
    def __init__(self, recipe: QRecipe, blank: Agent) -> None:
        self._settings, self._blank = recipe.trainer, blank
        self.batch = new_batch(recipe.world, 1, recipe.sense, recipe.moves, recipe.rewards)
        self.batch.series[0] = series(recipe.seed, Purpose.TRAINING)
        sense = find_sense(recipe.sense)
        codes = state_codes(sense, recipe.board)
        if sense.users:
            _require_binary(sense, recipe.board)
        table = Table.empty(codes, self.batch.options.shape[1]).rows.copy()
        self.learner = Learner(
            table=table,
            visits=np.zeros(len(table), np.int64),
            codes=codes,
            inputs=np.zeros(len(codes), np.float32),
            learning_rate=float(self._settings.learning_rate),
            discount=float(self._settings.discount),
        )
        self._snake = self.batch.games.state.snake(0)
        self._arrays = {"table": self.learner.table, "visits": self.learner.visits, **tensors_of(self.batch)}
        self.spent = {"episodes": 0, "steps": 0}
        self.epsilon = self._settings.epsilon_start
        self._finished: list[tuple[int, int, float]] = []  # score, ending and return, since the last round

    def begin(self, start: Population | None) -> None:
        if start is not None:
            self.learner.table.ravel()[:] = start.genes_like(self._blank, "The recipe")[0]
            self.learner.visits[:] = self.learner.table.any(axis=1)

    def warm_up(self) -> None:
        entry_point(learn, self.batch, self.learner, 0.0, 0)

    def move(self, count: int, gone: float) -> None:
        """Make and learn from up to `count` moves, stopping early at an episode's end. `gone` is the budget's share."""
        settings, snake = self._settings, self._snake
        if snake["ending"] or not snake["length"]:
            self.epsilon = settings.epsilon_start + (settings.epsilon_end - settings.epsilon_start) * gone
        made = learn(self.batch, self.learner, float(self.epsilon), count)
        self.spent = {"episodes": self.spent["episodes"] + bool(snake["ending"]), "steps": self.spent["steps"] + made}
        if snake["ending"]:
            self._finished.append((snake["score"], snake["ending"], self.batch.returns[0]))

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        goal, gone = self.spent["episodes"] + count, fraction(self.spent)
        while self.spent["episodes"] < goal:
            if self._snake["ending"]:
                live.rest()
            self.move(min(live.pace.wait(), _MOVES_AT_ONCE), gone)
            live.offer(self._snapshot)
            if self._snake["ending"] and (gone := fraction(self.spent)) >= 1:
                break
        scores, endings, returns = np.array(self._finished).T
        self._finished = []
        metrics = {
            **game_metrics(scores, endings.astype(int)),
            "mean_return": float(returns.mean()),
            "epsilon": self.epsilon,
            "states_visited": int(np.count_nonzero(self.learner.visits)),
        }
        return Round(self.learner.table.flatten(), metrics)

    def _snapshot(self) -> Checkpoint:
        game, learner = Game(world=self._blank.world, seed=0).copy_of(self.batch.games, 0), self.learner
        facts = {
            "episode": self.spent["episodes"] + (not game.over),
            "epsilon": self.epsilon,
            "state": None if game.ending == "won" else int(learner.inputs @ learner.codes),
            "food": int(self._snake["food"]),
            **{name: getattr(game, name) for name in ("score", "steps", "ending", "heading")},
        }
        return Checkpoint(facts, {"table": learner.table, "visits": learner.visits, "body": game.body_cells})

    def save(self) -> Checkpoint:
        so_far = {"round.games": np.array(self._finished)} if self._finished else {}
        return Checkpoint({**self.spent}, {name: array.copy() for name, array in self._arrays.items()} | so_far)

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.fill(self._arrays)
        self._finished = list(checkpoint.tensors.get("round.games", ()))
        self.spent = {name: checkpoint.facts[name] for name in self.spent}

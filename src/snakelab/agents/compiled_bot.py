"""Bots that are compiled, and so play in the compiled loop."""

import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.decider import Decider, Task
from snakelab.agents.player import Parameters, Scorer
from snakelab.errors import InputError, blaming, require_range
from snakelab.game import NONE, Position, World
from snakelab.jit import compiled, inlined, scratch
from snakelab.jit.foreign import Callee, call_address, checked, whole_number
from snakelab.play.game import MAX_MARKS
from snakelab.senses.custom import borrow, observed_by
from snakelab.senses.view import VIEW_NAMES, Borrowed, View, viewer
from snakelab.usercode import UsersFunction, marker

MAX_ROWS = 1024
_CLOCK, _STEPS, _STREAM, _ACTION = range(4)


def agent(function: Callable[..., Any] | None = None, *, memory: int = 4) -> Any:
    """Compile a bot: `function(game)` or `function(game, memory)` returns the number of an action.

    It is given `memory` rows of whole numbers, with a column for each cell. They are 0 when a game starts.
    """
    require_range("The rows of memory", memory, 0, MAX_ROWS)

    def mark(function: Any) -> Any:
        if not inspect.isfunction(function) or len(inspect.signature(function).parameters) not in (1, 2):
            raise InputError("A compiled bot is a plain function, and takes (game) or (game, memory).")
        vars(function)["memory_rows"] = memory
        return marker("bot", function, None, ())

    return mark if function is None else mark(function)


def is_marked(function: object) -> bool:
    return hasattr(function, "memory_rows")


@compiled
class BotScorer(NamedTuple):
    address: int  # of the compiled `choose`
    borrowed: tuple[Borrowed, ...]
    view_memory: np.ndarray  # that of the senses that it observes; then its marks, backwards, and their number
    memory: np.ndarray  # [row, cell] the bot's own
    record: np.ndarray  # the snake as the bot is shown it
    latest: np.ndarray  # the position that it was last asked about, and its answer

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        snake, latest, stream = game.snake, self.latest, game.snake.agent_key & 0x7FFFFFFF
        if snake.clock != latest[_CLOCK] or snake.steps != latest[_STEPS]:
            if snake.steps != latest[_STEPS] + 1 or stream != latest[_STREAM]:
                self.memory[:] = 0
                random.seed(stream)
                np.random.seed(stream)
            self.record[0], self.view_memory[len(self.view_memory) - 1] = snake, 0
            self.record[0].agent_key = stream  # The whole key would give away that of the food.
            shown = Position(game.board, game.rules, self.record, game.ring, game.slots, game.free)
            latest[_ACTION] = call_address(self.address, (shown, self.borrowed, self.view_memory, self.memory))
            latest[_CLOCK], latest[_STEPS], latest[_STREAM] = snake.clock, snake.steps, stream
        for action in range(game.board.neighbours.shape[1]):
            outputs[action] = action == latest[_ACTION]


@inlined
def _mark(self: View, cell: int) -> None:
    last = len(self.memory) - 1
    count = self.memory[last]
    if count < MAX_MARKS and 0 <= cell < len(self.position.board.neighbours):
        self.memory[last - 1 - count], self.memory[last] = cell, count + 1


def _chooser(function: Callable[..., Any], view_of: Callable[..., View], remembers: bool) -> Callable[..., int]:
    def choose(game: Position, borrowed: tuple, view_memory: np.ndarray, memory: np.ndarray) -> int:
        view = view_of(game, borrowed, view_memory)
        action = whole_number(function(view, memory) if remembers else function(view))
        if not 0 <= action < view.actions:
            raise ValueError("it returned a number that is no action on this board")
        return action

    return choose


@dataclass(frozen=True, eq=False)
class CompiledBot(Decider):
    blame: UsersFunction = field()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process compiles it afresh."""
        return CompiledBot, (self.blame,)

    @cached_property
    def _senses(self) -> dict[str, Any]:
        return observed_by(self.blame)

    @cached_property
    def _callee(self) -> list[Callee]:
        return []

    def build(self, task: Task) -> tuple[Scorer, Parameters]:
        function, game = self.blame.function, World(task.board).games(1).at(0)
        borrowed, words = borrow(self._senses.values(), task.board)
        arrays = (
            scratch(words + MAX_MARKS + 1, np.int64),
            np.zeros((vars(function)["memory_rows"], task.board.size), np.int64),
        )
        if not self._callee:
            view_of, remembers = viewer([*self._senses], mark=_mark), len(inspect.signature(function).parameters) == 2
            choose, file = _chooser(checked(function), view_of, remembers), Path(self.blame.file).name
            with blaming(f"{self.blame} can't be compiled"):
                self._callee.append(Callee(choose, (game, borrowed, *arrays), file, [*VIEW_NAMES, "mark"]))
        latest = scratch(4, np.int64)
        latest[:] = NONE
        return BotScorer(self._callee[0].address, borrowed, *arrays, game.record, latest), Parameters()

    def marks(self, scorer: Any) -> list[int]:
        return scorer.view_memory[-2::-1][: scorer.view_memory[-1]].tolist()

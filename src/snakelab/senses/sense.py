"""What every sense provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from snakelab.game.board import Board
from snakelab.game.position import Position

Assist = Literal["none", "mask", "features", "solver"]


class Sensor(Protocol):
    """The compiled part of a sense: a `@compiled` NamedTuple of the tables that it needs."""

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        """Write every input to the flat array `out`. `memory` starts as zeros and stays with the game."""


class Fitted(NamedTuple):
    """A sense made ready for one board. All games share it."""

    sensor: Sensor
    names: Sequence[str]  # of the inputs in one row
    memory: int = 0  # the 64-bit words that it keeps for each game


@dataclass(frozen=True)
class Sense:
    name: str
    summary: str
    fit: Callable[[Board], Fitted]
    per_move: bool = False  # one row of inputs for each action, not one for the position
    assist: Assist = "none"

    def rows(self, board: Board) -> int:
        return board.actions if self.per_move else 1

"""What every sense provides."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from snakelab.game import Board, Position
from snakelab.usercode import UsersFunction

Assist = Literal["none", "mask", "features", "search", "solver"]


class Sensor(Protocol):
    """The compiled part of a sense: a `@compiled` NamedTuple of the tables that it needs."""

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        """Write every input to the flat array `out`. `memory` starts as zeros and stays with the game."""


class Fitted(NamedTuple):
    """A sense made ready for one board. All games share it."""

    sensor: Sensor
    names: Sequence[str]  # of the inputs in one row
    memory: int = 0  # the 64-bit words that it keeps for each game
    bounds: tuple[float, float] = (-1, 1)
    shape: tuple[int, ...] = ()  # of a row, where it is more than a list
    # For drawing what it senses from a head's cell: the cells along each ray, and any others.
    rays: Callable[[int], list[list[int]]] | None = None
    patch: Callable[[int], list[int]] | None = None


@dataclass(frozen=True, eq=False)
class Sense:
    name: str
    summary: str
    fit: Callable[[Board], Fitted]
    per_move: bool = False  # one row of inputs for each action, not one for the position
    assist: Assist = "none"
    variant: Callable[[int | None, bool], "Sense"] | None = None  # for a radius, and for relative moves
    codes: tuple[int, ...] = ()  # if its inputs are 0 or 1: what each adds to the number of the state
    users: UsersFunction | None = None  # if it isn't built in
    dtype: Any = np.float32  # of the observations that Python is given
    image: bool = False  # Python is given it in its own shape, never flat

    @cached_property
    def blame(self) -> AbstractContextManager[None]:
        """Around a call of its sensor."""
        return self.users or nullcontext()

    def shape(self, board: Board, fitted: Fitted, flat: bool = True) -> tuple[int, ...]:
        """Of a whole observation."""
        shape = (board.actions,) * self.per_move + (fitted.shape or (len(fitted.names),))
        return (math.prod(shape),) if flat else shape


@dataclass(frozen=True)
class CellNames(Sequence[str]):
    """A name for every cell in each of some planes, made only when it is asked for."""

    board: Board
    planes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.planes) * self.board.size

    def __getitem__(self, index: Any) -> Any:
        plane, cell = divmod(index, self.board.size)
        return f"{self.planes[plane]} {self.board.coordinates(cell)}"

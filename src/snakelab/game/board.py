"""A board is a graph: flat cell numbers in C order, and a table of each cell's neighbours."""

import math
import re
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator, model_serializer, model_validator

from snakelab.errors import BoardSizeError, InputError
from snakelab.game.search import reachable
from snakelab.jit import compiled, read_only
from snakelab.settings import Listed, Settings

MAX_DIMENSIONS = 20
MAX_CELLS = 2**21
WALL = -1

DOWN, RIGHT, UP, LEFT = range(4)
MOVE_NAMES = ("down", "right", "up", "left")


@compiled
class Graph(NamedTuple):
    """A board as compiled code sees it."""

    neighbours: np.ndarray  # [cell, action] where the action leads, or WALL
    shape: np.ndarray  # [axis] the side
    coordinates: np.ndarray  # [cell, axis]
    open_cells: np.ndarray  # [n] the cells that are not obstacles
    wrap: bool

    def shorter_way(self, offset: int, axis: int) -> int:
        """An offset along an axis, taken round the other way where that is shorter."""
        if self.wrap:
            side = self.shape[axis]
            if 2 * offset > side:
                return offset - side
            if 2 * offset <= -side:
                return offset + side
        return offset

    def opposite(self, action: int) -> int:
        dimensions = len(self.shape)
        return action + dimensions if action < dimensions else action - dimensions


def _parse_shape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if power := re.fullmatch(r"(\d{1,9})\s*\^\s*(\d{1,9})", text):
        _check_dimensions(int(power[2]))
        return (int(power[1]),) * int(power[2])
    if re.fullmatch(r"\d{1,9}(\s*[x×]\s*\d{1,9})+", text):
        return tuple(int(side) for side in re.findall(r"\d+", text))
    # Windows's cmd.exe drops a ^ that isn't in quotes, which leaves only digits.
    raise InputError(f'{value[:60]!r} is not a board. Write it like 10x10, 5x5x5 or, with the quotes, "3^6".')


def _check_dimensions(dimensions: int) -> None:
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        error = BoardSizeError if dimensions > MAX_DIMENSIONS else InputError
        raise error(f"A board has 2 to {MAX_DIMENSIONS} dimensions, not {dimensions}.")


class Board(Settings):
    """Action `a < N` is +1 along axis `a`, and action `a >= N` is -1 along axis `a - N`."""

    shape: Annotated[tuple[int, ...], BeforeValidator(_parse_shape)] = Field(
        (10, 10), description="The sides, like 15x17 (rows × columns), 5x5x5 or 3^6."
    )
    wrap: bool = Field(False, description="Leaving one edge enters at the opposite one.")
    obstacles: Annotated[tuple[int, ...], Listed] = Field((), description="The numbers of the blocked cells.")
    start: int | None = Field(
        None, description="The number of the cell where the head starts, if the rules don't choose."
    )

    @model_serializer(mode="wrap")
    def _without_no_start(self, usual: Any) -> Any:
        return {key: value for key, value in usual(self).items() if value is not None}

    @field_validator("shape")
    @classmethod
    def _within_limits(cls, shape: tuple[int, ...]) -> tuple[int, ...]:
        _check_dimensions(len(shape))
        if min(shape) < 2:
            raise InputError(f"Every side must be at least 2, not {min(shape)}.")
        if math.prod(shape) > MAX_CELLS:
            raise BoardSizeError(f"{math.prod(shape):,} cells are past the limit of {MAX_CELLS:,}.")
        return shape

    @field_validator("obstacles")
    @classmethod
    def _in_order(cls, obstacles: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(obstacles)))

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.start is not None and (not 0 <= self.start < self.size or self.start in self.obstacles):
            raise InputError(f"The start must be an open cell, and {self.start} isn't.")
        if not self.obstacles:
            return self
        if self.obstacles[0] < 0 or self.obstacles[-1] >= self.size:
            raise InputError(f"An obstacle must be a cell number from 0 to {self.size - 1}.")
        if self.cells < 2:
            raise InputError("The map needs at least 2 open cells.")
        open_cells = self.graph.open_cells
        cut_off = open_cells[~reachable(self.graph.neighbours, int(open_cells[0]))[open_cells]]
        if len(cut_off):
            ends = self.coordinates(open_cells[0]), self.coordinates(cut_off[0])
            raise InputError(f"The map is disconnected: no path leads from {ends[0]} to {ends[1]}.")
        return self

    @property
    def dimensions(self) -> int:
        return len(self.shape)

    @property
    def actions(self) -> int:
        return 2 * len(self.shape)

    @property
    def size(self) -> int:
        """All cells, obstacles included."""
        return math.prod(self.shape)

    @property
    def cells(self) -> int:
        """The open cells."""
        return self.size - len(self.obstacles)

    @property
    def graph(self) -> Graph:
        return _graph(self)

    def coordinates(self, cell: int) -> tuple[int, ...]:
        return tuple(int(value) for value in np.unravel_index(cell, self.shape))

    def beside(self, cell: int) -> list[int]:
        """The open cells one move away."""
        return [other for other in self.graph.neighbours[cell].tolist() if other != WALL]

    def require_flat(self, what: str) -> None:
        if self.dimensions != 2:
            raise InputError(f"{what} needs a 2-D board, and {self} has {self.dimensions} dimensions.")

    @property
    def name(self) -> str:
        """Its sides, as they are typed."""
        power = self.dimensions > 3 and len(set(self.shape)) == 1
        return f"{self.shape[0]}^{self.dimensions}" if power else "x".join(map(str, self.shape))

    def __str__(self) -> str:
        return self.name + " wrapping" * self.wrap + f" with {len(self.obstacles)} obstacles" * bool(self.obstacles)


@lru_cache(maxsize=8)
def _graph(board: Board) -> Graph:
    numbers = np.arange(board.size, dtype=np.int32)
    numbers[list(board.obstacles)] = WALL
    grid = numbers.reshape(board.shape)
    neighbours = np.empty((*board.shape, board.actions), np.int32)
    for action in range(board.actions):
        axis, forward = action % board.dimensions, action < board.dimensions
        neighbours[..., action] = np.roll(grid, -1 if forward else 1, axis)
        if not board.wrap:
            np.moveaxis(neighbours[..., action], axis, 0)[-1 if forward else 0] = WALL
    coordinates = np.indices(board.shape, np.int32).reshape(board.dimensions, -1).T.copy()
    arrays: tuple[np.ndarray, ...] = (
        neighbours.reshape(board.size, -1),
        np.array(board.shape, np.int64),
        coordinates,
        numbers[numbers != WALL],
    )
    neighbours, shape, coordinates, open_cells = map(read_only, arrays)  # Every game on this board shares them.
    return Graph(neighbours, shape, coordinates, open_cells, board.wrap)


def streets(board: Board) -> np.ndarray:
    """[cell, action] whether the move obeys one-way streets, whose directions alternate from line to line.

    In 2-D, row 0 runs right and column 0 runs up.
    A snake that obeys them on an even 2-D board walks around a tree of 2×2 blocks, and leaves no gap one cell wide.
    """
    coordinates = board.graph.coordinates
    others = coordinates.sum(axis=1, keepdims=True, dtype=np.int32) - coordinates
    forward = (others + np.arange(board.dimensions, dtype=np.int32)) % 2 == 1
    return np.hstack([forward, ~forward])

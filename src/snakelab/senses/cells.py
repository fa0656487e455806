"""A byte for each cell: of the whole board, or of the square around the head."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from snakelab.errors import InputError, require_range
from snakelab.game import SOLID, Board, Position
from snakelab.jit import compiled, inlined
from snakelab.senses.sense import CellNames, Fitted, Sense
from snakelab.senses.window import MAX_RADIUS, frames

EMPTY, FOOD, BODY, WALL, HEAD = range(5)
_MAX_SQUARE = 20_000


@inlined
def _content(game: Position, cell: int) -> int:
    slot = game.slots[cell]
    if slot >= 0:
        return HEAD if cell == game.snake.head else BODY
    return WALL if slot == SOLID else FOOD if cell == game.snake.food else EMPTY


@compiled
class WholeBoard(NamedTuple):
    size: int

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        for cell in range(self.size):
            out[cell] = _content(game, cell)


@compiled
class Square(NamedTuple):
    offsets: np.ndarray  # [turn, n, axis] from the head, plus the radius
    parts: np.ndarray  # [axis, coordinate plus the radius] what it adds to a cell's number; the board's size if outside
    relative: bool

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        offsets = self.offsets[game.snake.heading if self.relative else 0]
        head, outside = game.board.coordinates[game.snake.head], len(game.slots) - 1
        for index in range(len(offsets)):
            cell = 0
            for axis in range(len(head)):
                cell += self.parts[axis, head[axis] + offsets[index, axis]]
            out[index] = _content(game, min(cell, outside))


@lru_cache(maxsize=16)
def fit_cells(radius: int | None, relative: bool, board: Board) -> Fitted:
    if radius is None:
        return Fitted(WholeBoard(board.size), CellNames(board, ("cell",)), bounds=(EMPTY, HEAD), shape=board.shape)
    shape, axes = (2 * radius + 1,) * board.dimensions, np.arange(board.dimensions)
    if shape[0] ** board.dimensions > _MAX_SQUARE:
        raise InputError(f"A radius of {radius} in {len(shape)} dimensions is past the limit of {_MAX_SQUARE:,} cells.")
    places = np.indices(shape).reshape(len(shape), -1).T - radius
    turns = [places @ (frame[:, 1:] * (frame[:, :1] == axes)) for frame in frames(board, relative)]
    along, sides = np.arange(-radius, max(board.shape) + radius), np.array(board.shape)[:, None]
    strides = board.size // sides.cumprod(axis=0)
    parts = np.where(board.wrap | (along % sides == along), along % sides * strides, board.size)
    square = Square(np.array(turns) + radius, parts, relative)

    def patch(head: int) -> list[int]:
        cells = parts[axes, board.graph.coordinates[head] + square.offsets[0]].sum(axis=1)
        return [cell for cell in cells.tolist() if cell < board.size and cell != head]

    names = [f"cell {tuple(place)} from the head" for place in places.tolist()]
    return Fitted(square, names, bounds=(EMPTY, HEAD), shape=shape, patch=patch)


@cache
def _variant(radius: int | None, relative: bool) -> Sense:
    if radius is not None:
        require_range("The radius", radius, 1, MAX_RADIUS)
    name, part = ("cells", "The whole board") if radius is None else (f"cells:{radius}", "The square around the head")
    summary = f"{part} as bytes: 0 empty, 1 food, 2 body, 3 wall, 4 head."
    return Sense(name, summary, partial(fit_cells, radius, relative), variant=_variant, dtype=np.uint8)


SENSE = _variant(None, False)

"""A byte for each cell: of the whole board, or of the square around the head."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from snakelab.errors import InputError, require_range
from snakelab.game import SOLID, Board, Position
from snakelab.jit import compiled, inlined
from snakelab.senses.sense import CellNames, Fitted, Sense
from snakelab.senses.square import BODY, EMPTY, FOOD, HEAD, WALL, square_of
from snakelab.senses.window import MAX_RADIUS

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


@lru_cache(maxsize=16)
def fit_cells(radius: int | None, relative: bool, board: Board) -> Fitted:
    if radius is None:
        return Fitted(WholeBoard(board.size), CellNames(board, ("cell",)), bounds=(EMPTY, HEAD), shape=board.shape)
    shape = (2 * radius + 1,) * board.dimensions
    if shape[0] ** board.dimensions > _MAX_SQUARE:
        raise InputError(f"A radius of {radius} in {len(shape)} dimensions is past the limit of {_MAX_SQUARE:,} cells.")
    places = np.indices(shape).reshape(len(shape), -1).T - radius
    square = square_of(board, radius, relative)

    def patch(head: int) -> list[int]:
        ends = places + board.coordinates(head)
        ends = ends[board.wrap | (ends % board.shape == ends).all(axis=1)]
        return [cell for cell in np.ravel_multi_index(tuple(ends.T), board.shape, "wrap").tolist() if cell != head]

    names = [f"cell {tuple(place)} from the head" for place in places.tolist()]
    return Fitted(square, names, len(square.walls), bounds=(EMPTY, HEAD), shape=shape, patch=patch)


@cache
def _variant(radius: int | None, relative: bool) -> Sense:
    if radius is not None:
        require_range("The radius", radius, 1, MAX_RADIUS)
    name, part = ("cells", "The whole board") if radius is None else (f"cells:{radius}", "The square around the head")
    summary = f"{part} as bytes: 0 empty, 1 food, 2 body, 3 wall, 4 head."
    return Sense(name, summary, partial(fit_cells, radius, relative), variant=_variant, dtype=np.uint8)


SENSE = _variant(None, False)

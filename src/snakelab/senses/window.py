"""The cells around the head, and a few numbers about the rest. Its cost depends on the radius alone."""

import math
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from snakelab.errors import InputError, require_range
from snakelab.game import SOLID, UP, Board, Position
from snakelab.jit import compiled, inlined
from snakelab.senses.sense import Fitted, Sense

MAX_RADIUS = 15
_MAX_TABLE = 2**27
_OUTSIDE = 2**24  # added to a cell number, it is past every board
_PER_AXIS = ("food offset", "food side", "food parity", "tail offset", "head place", "head parity")
_AXIS_INPUTS = len(_PER_AXIS)
_OVERALL = ("food colour", "head colour", "fill", "hunger")
_OVERALL_INPUTS = len(_OVERALL)
_WORDS = {  # for the axes of a 2-D window and the two ways along each, by whether it turns with the snake
    False: (["row", "column"], [("down", "up"), ("right", "left")]),
    True: (["along", "across"], [("behind", "ahead"), ("right", "left")]),
}


@compiled
class Window(NamedTuple):
    zones: np.ndarray  # [cell] cells that are equally near each edge share a zone
    steps: np.ndarray  # [turn, zone, n] what to add to the head's number for each cell of the window
    frames: np.ndarray  # [turn, axis of the window, 2] the board's axis that it lies along, and the sign
    relative: bool

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        snake, slots = game.snake, game.slots
        turn = snake.heading if self.relative else 0
        steps = self.steps[turn, self.zones[snake.head]]
        head, food, mask = np.int32(snake.head), np.int32(snake.food), np.int32(len(game.ring) - 1)
        behind_tail, outside = np.int32(snake.front - snake.length), np.int32(len(slots) - 1)
        count = len(steps)
        blocked, second = out[:count], out[count : 2 * count]
        # Fetching first, in a loop of its own, lets the arithmetic run on vectors. A slot fits a float exactly.
        for index in range(count):
            blocked[index] = slots[min(np.int32(head + steps[index]), outside)]
        for index in range(count):
            slot = np.int32(blocked[index])
            moves_left = np.float32(np.int32(((slot - behind_tail - 1) & mask) + 1))
            soon = np.float32(4) / (moves_left + np.float32(3))
            empty = np.float32(-1) if np.int32(head + steps[index]) == food else np.float32(0)
            blocked[index] = np.float32(1) if (slot >= 0) | (slot == SOLID) else np.float32(0)
            second[index] = soon if slot >= 0 else empty
        self.summarise(game, turn, out[2 * count :])

    def summarise(self, game: Position, turn: int, out: np.ndarray) -> None:
        board, snake, tail = game.board, game.snake, game.tail()
        food_colour = head_colour = 0
        for index in range(len(board.shape)):
            axis, sign = self.frames[turn, index, 0], self.frames[turn, index, 1]
            last, along = board.shape[axis] - 1, board.coordinates[snake.head, axis]
            place, scale = along if sign > 0 else last - along, np.float32(1) / np.float32(last)
            food = sign * game.food_offset(axis)
            at = _AXIS_INPUTS * index
            out[at] = _bounded(np.float32(food) * scale)
            out[at + 1] = np.sign(food)
            out[at + 2] = food & 1
            out[at + 3] = _bounded(
                np.float32(sign * board.shorter_way(board.coordinates[tail, axis] - along, axis)) * scale
            )
            out[at + 4] = _bounded(np.float32(2 * place - last) * scale)
            out[at + 5] = place & 1
            food_colour += food
            head_colour += place
        at, cells = _AXIS_INPUTS * len(board.shape), np.float32(len(board.open_cells))
        out[at] = food_colour & 1
        out[at + 1] = head_colour & 1
        out[at + 2] = np.float32(snake.length) / cells
        out[at + 3] = _bounded(np.float32(snake.hunger) / (np.float32(4) * cells))
        if not self.relative:
            for action in range(board.neighbours.shape[1]):
                out[at + _OVERALL_INPUTS + action] = action == snake.heading


@inlined
def _bounded(value: np.float32) -> np.float32:
    """Multiplying by a reciprocal can overshoot by one rounding."""
    return min(max(value, np.float32(-1)), np.float32(1))


def usual_radius(board: Board) -> int:
    return (3 if max(board.shape) <= 7 else 4) if board.dimensions == 2 else 2 if board.dimensions <= 5 else 1


def offsets(dimensions: int, radius: int) -> np.ndarray:
    """A square in 2-D, and above that all cells within `radius` moves. In C order, without the head's own."""
    found = np.zeros((1, 0), int)
    for _ in range(dimensions):
        along = np.arange(-radius, radius + 1)
        found = np.column_stack([found.repeat(len(along), axis=0), np.tile(along, len(found))])
        if dimensions > 2:
            found = found[np.abs(found).sum(axis=1) <= radius]
        if len(found) > 20_000:
            raise InputError(
                f"A window of radius {radius} in {dimensions} dimensions is past the limit of 20,000 cells."
            )
    return found[found.any(axis=1)]


def frames(board: Board, relative: bool) -> np.ndarray:
    """For each heading, a frame in which it is up; or the board's own frame alone."""
    if not relative:
        return np.array([[(axis, 1) for axis in range(board.dimensions)]])
    board.require_flat("A window that turns")
    rows_and_columns = [
        [(action % 2, 1 if action < UP else -1) for action in ((h + 2) % 4, (h + 3) % 4)] for h in range(4)
    ]
    return np.array(rows_and_columns)


def _place_name(offset: list[int], ways: list[tuple[str, str]]) -> str:
    """Like "2 ahead 1 left" where the axes have names, and otherwise the offset itself."""
    words = [f"{abs(steps)} {way[steps < 0]}" for steps, way in zip(offset, ways, strict=False) if steps]
    return " ".join(words) or str(tuple(offset))


@lru_cache(maxsize=16)
def _fit(radius: int | None, relative: bool, board: Board) -> Fitted:
    radius = radius or usual_radius(board)
    cells, turns = offsets(board.dimensions, radius), frames(board, relative)
    spans = [min(side, 2 * radius + 1) for side in board.shape]
    if len(turns) * math.prod(spans) * len(cells) > _MAX_TABLE:
        raise InputError(f"A window of radius {radius} is too large for {board}.")

    zones, steps = np.zeros((), np.int32), np.zeros((len(turns), 1, len(cells)), np.int32)
    for axis, (side, span) in enumerate(zip(board.shape, spans, strict=True)):
        along = np.arange(side, dtype=np.int32)
        zone = along - (along - radius).clip(0, side - span)
        zones = np.add.outer(zones * span, zone)
        shifts = np.array([cells @ (frame[:, 1] * (frame[:, 0] == axis)) for frame in turns])[:, None]
        start = np.searchsorted(zone, np.arange(span))[:, None]
        end = start + shifts
        step = (end % side - start) * math.prod(board.shape[axis + 1 :]) + _OUTSIDE * (not board.wrap) * (
            end % side != end
        )
        steps = (steps[:, :, None] + step[:, None].astype(np.int32)).reshape(len(turns), -1, len(cells))

    axes, ways = _WORDS[relative] if board.dimensions == 2 else ([f"axis {a}" for a in range(board.dimensions)], [])
    places = [_place_name(cell, ways) for cell in cells.tolist()]
    names = [f"{channel} {place}" for channel in ("blocked", "leaving or food") for place in places]
    names += [f"{name}, {axis}" for axis in axes for name in _PER_AXIS]
    names += [*_OVERALL, *(f"heading {action}" for action in range(0 if relative else board.actions))]
    window = Window(zones.ravel(), steps, turns, relative)

    def patch(head: int) -> list[int]:
        return [cell for cell in (head + steps[0, window.zones[head]]).tolist() if cell < board.size]

    return Fitted(window, names, patch=patch)


@cache
def _variant(radius: int | None, relative: bool) -> Sense:
    if radius is not None:
        require_range("The window's radius", radius, 1, MAX_RADIUS)
    summary = "The cells around the head, and the way to food and tail."
    name = "window" if radius is None else f"window:{radius}"
    return Sense(name, summary, partial(_fit, radius, relative), variant=_variant)


SENSE = _variant(None, False)

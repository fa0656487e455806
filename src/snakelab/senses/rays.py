"""The sense of papes1ns/snake: eight rays, the heading and the way to the food."""

from functools import partial
from typing import NamedTuple

import numpy as np

from snakelab.game import UP, Board, Position
from snakelab.jit import compiled
from snakelab.senses.lines import COMPASS, Lines, Sighting, cells_of_rays, lines_of
from snakelab.senses.sense import Fitted, Sense

_NAMES = (
    *(f"{thing} {ray}" for ray in COMPASS for thing in ("wall", "food", "body")),
    *(f"heading {way}" for way in "NESW"),
    "food row offset",
    "food column offset",
)
_HEADINGS, _OFFSETS = _NAMES.index("heading N"), _NAMES.index("food row offset")


@compiled
class Rays(NamedTuple):
    lines: Lines
    nearness: np.ndarray  # [steps] 1 / steps, and 0 for none

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        self.lines.follow(game, memory)
        head, food, heading = game.snake.head, game.snake.food, game.snake.heading
        for line in range(4):
            ahead, behind = self.lines.look(memory, head, food, line)
            self.write(out, line, ahead)
            self.write(out, line + 4, behind)
        for index in range(4):
            out[_HEADINGS + index] = heading == (UP - index) & 3  # Actions turn anticlockwise.
        for axis in range(2):
            out[_OFFSETS + axis] = np.float32(game.food_offset(axis)) / np.float32(game.board.shape[axis])

    def write(self, out: np.ndarray, ray: int, seen: Sighting) -> None:
        out[3 * ray] = self.nearness[seen.wall]
        out[3 * ray + 1] = seen.food > 0
        out[3 * ray + 2] = seen.body > 0


def _fit(board: Board) -> Fitted:
    board.require_flat("The sense 'rays'")
    lines = lines_of(board)
    nearness = np.append(0, 1 / np.arange(1, max(board.shape) + 1)).astype(np.float32)
    return Fitted(Rays(lines, nearness), _NAMES, lines.words, rays=partial(cells_of_rays, board))


SENSE = Sense("rays", "Wall, food and body along eight rays; the heading; the food's offset.", _fit)

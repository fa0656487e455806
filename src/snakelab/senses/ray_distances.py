"""The sense of CohleM's snake: how far wall, body and food are along eight rays, and the heading."""

from functools import partial
from typing import NamedTuple

import numpy as np

from snakelab.game import UP, Board, Position
from snakelab.jit import compiled
from snakelab.senses.lines import COMPASS, Lines, Sighting, cells_of_rays, lines_of
from snakelab.senses.sense import Fitted, Sense

_ORDER = ("W", "SW", "S", "SE", "E", "NE", "N", "NW")
_NAMES = (
    *(f"{thing} {ray}" for ray in _ORDER for thing in ("wall far", "body far", "food near")),
    *(f"heading {way}" for way in ("up", "right", "down", "left")),
)
_HEADINGS = _NAMES.index("heading up")


@compiled
class RayDistances(NamedTuple):
    lines: Lines
    first_input: np.ndarray  # [ray of the compass]
    farness: np.ndarray  # [steps] the cells in between, as a share of the most possible; 1 for none

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        self.lines.follow(game, memory)
        head, food, heading = game.snake.head, game.snake.food, game.snake.heading
        for line in range(4):
            ahead, behind = self.lines.look(memory, head, food, line)
            self.write(out, self.first_input[line], ahead)
            self.write(out, self.first_input[line + 4], behind)
        for index in range(4):
            out[_HEADINGS + index] = heading == (UP - index) & 3  # Actions turn anticlockwise.

    def write(self, out: np.ndarray, first: int, seen: Sighting) -> None:
        out[first] = self.farness[seen.wall]
        out[first + 1] = self.farness[seen.body]
        out[first + 2] = np.float32(1) - self.farness[seen.food]


def _fit(board: Board) -> Fitted:
    board.require_flat("The sense 'ray-distances'")
    lines = lines_of(board)
    farness = np.append(1, np.linspace(0, 1, max(board.shape))).astype(np.float32)
    first_input = np.array([3 * _ORDER.index(ray) for ray in COMPASS])
    return Fitted(
        RayDistances(lines, first_input, farness),
        _NAMES,
        lines.words,
        rays=partial(cells_of_rays, board),
        bounds=(0, 1),
    )


SENSE = Sense(
    "ray-distances",
    "Along eight rays: how far wall and body are (1: no body), and how near food is (0: none); the heading.",
    _fit,
)

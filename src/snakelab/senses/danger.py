"""The sense of sid-sr/Q-Snake: which way the food lies, and which neighbours are blocked."""

from typing import NamedTuple

import numpy as np

from snakelab.game import LEFT, NONE, WALL, Board, Position
from snakelab.jit import compiled
from snakelab.senses.lines import COMPASS
from snakelab.senses.sense import Fitted, Sense

SIDES = ("left", "up", "right", "down")
DIRECTIONS = np.array([[7, 0, 1], [6, NONE, 2], [5, 4, 3]])
"""The place in COMPASS, by the signs of the food's row and column offsets, each plus one."""

_NAMES = (*(f"food {way}" for way in COMPASS), *(f"blocked {side}" for side in SIDES))
_FIRST_SIDE = len(COMPASS)


@compiled
class Danger(NamedTuple):
    directions: np.ndarray

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        direction = self.directions[np.sign(game.food_offset(0)) + 1, np.sign(game.food_offset(1)) + 1]
        for index in range(_FIRST_SIDE):
            out[index] = index == direction
        for side in range(4):
            cell = game.board.neighbours[game.snake.head, LEFT - side]
            out[_FIRST_SIDE + side] = cell == WALL or game.is_body(cell)


def _fit(board: Board) -> Fitted:
    board.require_flat("The sense 'danger'")
    return Fitted(Danger(DIRECTIONS), _NAMES, bounds=(0, 1), patch=board.beside)


SENSE = Sense(
    "danger",
    "One of 8 directions to the food, and which of the 4 neighbours are blocked: 128 states.",
    _fit,
    codes=(*range(0, 128, 16), 8, 4, 2, 1),
)

"""The sense of patrickloeber/snake-ai-pytorch: which turns are fatal, the heading, and which way the food lies."""

from typing import NamedTuple

import numpy as np

from snakelab.game import MOVE_NAMES, Board, Position
from snakelab.jit import compiled
from snakelab.senses.sense import Fitted, Sense

_TURNS = {"ahead": 0, "right": -1, "left": 1}  # what each adds to the heading
_WAYS = {"west": "left", "east": "right", "north": "up", "south": "down"}
_NAMES = (
    *(f"fatal {turn}" for turn in _TURNS),
    *(f"heading {way}" for way in _WAYS),
    *(f"food {way}" for way in _WAYS),
)


@compiled
class Tutorial(NamedTuple):
    turns: np.ndarray
    ways: np.ndarray  # the actions that go west, east, north and south

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        heading, rows, columns = game.snake.heading, game.food_offset(0), game.food_offset(1)
        for index in range(3):
            out[index] = game.is_fatal((heading + self.turns[index]) & 3)
        for index in range(4):
            out[3 + index] = heading == self.ways[index]
        out[7], out[8], out[9], out[10] = columns < 0, columns > 0, rows < 0, rows > 0


def _fit(board: Board) -> Fitted:
    board.require_flat("The sense 'tutorial'")
    sensor = Tutorial(np.array([*_TURNS.values()]), np.array([MOVE_NAMES.index(move) for move in _WAYS.values()]))
    return Fitted(sensor, _NAMES, bounds=(0, 1), patch=board.beside)


SENSE = Sense(
    "tutorial",
    "Which of the 3 turns are fatal, the heading, and which way the food lies: 11 inputs of 0 or 1.",
    _fit,
    codes=tuple(1 << bit for bit in reversed(range(len(_NAMES)))),
)

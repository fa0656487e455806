"""The whole board as five planes, for convolutional networks. The planes are those of Jumanji's Snake."""

from typing import NamedTuple

import numpy as np

from snakelab.game import Board, Position
from snakelab.jit import compiled
from snakelab.senses.sense import CellNames, Fitted, Sense

_PLANES = ("body", "head", "tail", "food", "age")
_COUNT = len(_PLANES)
_BODY, _HEAD, _TAIL, _FOOD, _AGE = range(_COUNT)


@compiled
class Planes(NamedTuple):
    obstacles: np.ndarray

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        snake, size = game.snake, len(game.board.neighbours)
        for index in range(_COUNT * size):
            out[index] = 0
        for cell in self.obstacles:
            out[_BODY * size + cell] = 1
        for age in range(snake.length):
            cell = game.segment(age)
            out[_BODY * size + cell] = 1
            out[_AGE * size + cell] = np.float32(snake.length - age) / np.float32(snake.length)
        out[_HEAD * size + snake.head] = 1
        out[_TAIL * size + game.tail()] = 1
        out[_FOOD * size + snake.food] = snake.food != snake.head


def _fit(board: Board) -> Fitted:
    sensor = Planes(np.array(board.obstacles, np.int64))
    return Fitted(sensor, CellNames(board, _PLANES), bounds=(0, 1), shape=(_COUNT, *board.shape))


SENSE = Sense("planes", "The whole board as five planes: body, head, tail, food and age.", _fit)

"""The sense of mbrenn07/ouroboros: the whole board, one number a cell."""

from typing import NamedTuple

import numpy as np

from snakelab.game import EMPTY, FOOD, HEAD, OBSTACLE, Board, Position
from snakelab.jit import compiled
from snakelab.senses.sense import CellNames, Fitted, Sense


@compiled
class Grid(NamedTuple):
    obstacles: np.ndarray

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        for cell in range(len(game.board.neighbours)):
            out[cell] = EMPTY
        for cell in self.obstacles:
            out[cell] = OBSTACLE
        out[game.snake.food] = FOOD
        for age in range(game.snake.length):
            out[game.segment(age)] = HEAD + age


def _fit(board: Board) -> Fitted:
    sensor = Grid(np.array(board.obstacles, np.int64))
    return Fitted(sensor, CellNames(board, ("cell",)), bounds=(OBSTACLE, board.cells), shape=board.shape)


SENSE = Sense("grid", "The whole board: -2 obstacle, -1 food, 0 empty, 1 the head, and so on to the tail.", _fit)

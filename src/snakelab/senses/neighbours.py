"""The sense of NanoVash/SnakeNN: for each move, the gain on the food and the three cells around the head."""

import math
from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, WALL, Board, Position
from snakelab.jit import compiled
from snakelab.senses.sense import Fitted, Sense

_NAMES = ("nearer the food", "left", "ahead", "right")


@compiled
class Neighbours(NamedTuple):
    steps: np.ndarray  # [action] rows and columns

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        board, snake = game.board, game.snake
        neck = game.segment(1) if snake.length > 1 else NONE
        rows, columns = game.food_offset(0), game.food_offset(1)
        distance = math.sqrt(rows**2 + columns**2)
        for action in range(4):
            down, right = self.steps[action, 0], self.steps[action, 1]
            after = math.sqrt(board.shorter_way(rows - down, 0) ** 2 + board.shorter_way(columns - right, 1) ** 2)
            out[4 * action] = distance - after

            cell = board.neighbours[snake.head, action]
            blocked = cell == WALL or (game.is_body(cell) and cell != neck)
            content = -1 if blocked else int(cell == snake.food)
            # Actions turn anticlockwise, so this cell is on the left of the action before it.
            out[4 * ((action - 1) & 3) + 1] = content
            out[4 * action + 2] = content
            out[4 * ((action + 1) & 3) + 3] = content


def _fit(board: Board) -> Fitted:
    board.require_flat("The sense 'neighbours'")
    return Fitted(Neighbours(np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])), _NAMES, patch=board.beside)


SENSE = Sense(
    "neighbours", "For each move: the gain on the food, and the cells left, ahead and right.", _fit, per_move=True
)

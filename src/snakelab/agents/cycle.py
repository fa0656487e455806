"""The baseline `cycle`: one fixed tour of the whole board, over and over."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.decider import Program
from snakelab.agents.solving.tour import CORNER, action_to, tour_of, twin_of_corner
from snakelab.errors import InputError
from snakelab.game import NONE, Board, Position
from snakelab.jit import compiled


@compiled
class Cycle(NamedTuple):
    tour: np.ndarray  # [cell] the next one
    twin: int  # the cell that it passes over when the food is in the corner; NONE on a tour of every cell

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Where the tour is blocked, as after a person's play, it takes any safe move."""
        ahead = self.tour[game.snake.head]
        if ahead == NONE:
            ahead = self.tour[self.twin]
        onward = action_to(game, CORNER if ahead == self.twin and game.snake.food == CORNER else ahead)
        for action in range(game.board.neighbours.shape[1]):
            outputs[action] = 1 if action == onward else -game.is_fatal(action)


def _new(board: Board) -> Cycle:
    if board.obstacles:
        raise InputError("Its tour needs a board without obstacles.")
    tour = np.full(board.size, NONE, np.int32)
    tour[tour_of(board)] = np.roll(tour_of(board), -1)
    return Cycle(tour, twin_of_corner(board))


AGENT = Agent("cycle", Program(_new), label="solver", summary="One fixed tour of every cell: sure, and slow.")

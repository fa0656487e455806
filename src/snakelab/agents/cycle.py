"""The baseline `cycle`: one fixed tour of the whole board, over and over."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.decider import Program
from snakelab.agents.solving.tour import TourGraph, tour_graph
from snakelab.errors import InputError
from snakelab.game import Board, Position
from snakelab.jit import compiled


@compiled
class Cycle(NamedTuple):
    graph: TourGraph

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Where the tour is blocked, as after a person's play, it takes any safe move."""
        onward = self.graph.action_to(game, self.graph.tour[self.graph.place(game.snake.head)])
        for action in range(game.board.neighbours.shape[1]):
            outputs[action] = 1 if action == onward else -game.is_fatal(action)


def _new(board: Board) -> Cycle:
    if board.obstacles:
        raise InputError("Its tour needs a board without obstacles.")
    return Cycle(tour_graph(board))


AGENT = Agent("cycle", Program(_new), label="solver", summary="One fixed tour of every cell: sure, and slow.")

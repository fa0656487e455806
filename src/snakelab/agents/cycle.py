"""The baseline `cycle`: one fixed tour of the whole board, over and over."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.program import Program
from snakelab.agents.solving.track import Track, track_of
from snakelab.errors import InputError
from snakelab.game.board import Board
from snakelab.game.position import Position
from snakelab.jit import compiled


@compiled
class Cycle(NamedTuple):
    track: Track

    def adopt(self, genes: np.ndarray) -> None:
        pass

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        """Where the tour is blocked, as after a person's play, it takes any safe move."""
        onward = self.track.action_to(game, self.track.tour[self.track.place(game.snake.head)])
        for action in range(game.board.neighbours.shape[1]):
            values[action] = 1 if action == onward else -game.is_fatal(action)
        return 0


def _new(board: Board) -> Cycle:
    if board.obstacles:
        raise InputError("Its tour needs a board without obstacles.")
    return Cycle(track_of(board))


AGENT = Agent("cycle", Program(_new), solver=True, summary="One fixed tour of every cell: sure, and slow.")

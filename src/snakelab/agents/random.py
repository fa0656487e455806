"""The baseline `random`."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.decider import Program
from snakelab.game import Position, draw
from snakelab.jit import compiled


@compiled
class Random(NamedTuple):
    actions: int

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        chosen = draw(game.snake.agent_key, game.snake.steps, self.actions)
        for action in range(self.actions):
            outputs[action] = action == chosen


AGENT = Agent("random", Program(lambda board: Random(board.actions)), summary="Any move, with equal chance.")

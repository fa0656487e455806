"""The baseline `random`."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.program import Program
from snakelab.game.position import Position
from snakelab.game.streams import draw
from snakelab.jit import compiled


@compiled
class Dice(NamedTuple):
    actions: int

    def adopt(self, genes: np.ndarray) -> None:
        pass

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        chosen = draw(game.snake.luck, game.snake.steps, self.actions)
        for action in range(self.actions):
            values[action] = action == chosen
        return 0


AGENT = Agent("random", Program(lambda board: Dice(board.actions)), summary="Any move, with equal chance.")

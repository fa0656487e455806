"""The game that Python users hold: a match that can be observed."""

import numpy as np

from snakelab.game.engine import Games
from snakelab.game.match import Match
from snakelab.jit import kernel
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Sensor


@kernel
def _observe(games: Games, sensor: Sensor, memory: np.ndarray, out: np.ndarray) -> None:
    sensor.observe(games.at(0), memory, out)


class Game(Match):
    """One game of Snake.

    >>> game = Game(board="3^4", seed=0)
    >>> game.step((0, 0, -1, 0))
    >>> game.steps
    1
    """

    def observe(self, sense: str) -> np.ndarray:
        """The inputs of a sense: one row, or a row for each action if the sense judges moves."""
        found = find_sense(sense)
        if found not in self.memories:
            fitted = found.fit(self.board)
            self.memories[found] = fitted, np.zeros(fitted.memory, np.int64)
        fitted, memory = self.memories[found]
        out = np.empty((found.rows(self.board), len(fitted.names)), np.float32)
        _observe(self.state, fitted.sensor, memory, out.ravel())
        return out if found.per_move else out[0]

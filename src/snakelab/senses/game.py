"""The game that Python users hold: a match that can be observed."""

import numpy as np

from snakelab.game.engine import Games
from snakelab.game.match import Match
from snakelab.jit import entry_point, kernel
from snakelab.senses.catalogue import find_sense
from snakelab.senses.custom import blaming_users_sense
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

    def observe(self, sense: str, *, relative: bool = False, flat: bool = True) -> np.ndarray:
        """The inputs of a sense, as an environment with the same options gives them."""
        found = find_sense(sense, relative)
        if found not in self.memories:
            fitted = found.fit(self.board)
            given = fitted.sensor, np.zeros(fitted.memory, np.int64)
            observe = entry_point(_observe, self.state, *given, np.empty(0, np.float32))
            self.memories[found] = observe, given, [found.shape(self.board, fitted, each) for each in (False, True)]
        observe, given, shapes = self.memories[found]
        out = np.empty(shapes[bool(flat)], np.float32)
        with blaming_users_sense(sense):
            observe(self.state, *given, out.ravel())
        return out

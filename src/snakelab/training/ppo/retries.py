"""Second chances: a game that is lost goes back a few moves and is tried again.

A good player loses once in tens of thousands of moves, which is too seldom to learn from. Retrying gives the same
mistake many times, beside the moves that would have avoided it.
"""

from typing import NamedTuple

import numpy as np

from snakelab.arena.batch import Batch
from snakelab.game import SAME_FOOD, Ending, State, branch
from snakelab.jit import compiled

COPIES = 2


@compiled
class Retries(NamedTuple):
    """Game i keeps two earlier positions in `saved`: the older at 2i, and the newer at 2i + 1."""

    saved: State
    returns: np.ndarray  # [saved position] the rewards of its game up to there
    used: np.ndarray  # [i] retries of the older position
    most: int
    spacing: int  # moves between the positions

    def ready(self, batch: Batch, i: int) -> None:
        """Before a move: go back or begin anew if game i is over, and otherwise keep its position if it is time."""
        snake, older, newer = batch.at(i).snake, COPIES * i, COPIES * i + 1
        if batch.at(i).has_crashed() and self.used[i] < self.most:
            self.used[i] += 1
            batch.games.state.copy_from(i, self.saved, older, SAME_FOOD)
            batch.returns[i] = self.returns[older]
            self.keep(newer, self.saved, self.returns, older)
            snake.agent_key = branch(snake.agent_key, self.used[i])
        elif snake.ending != Ending.PLAYING.value or snake.length == 0:
            batch.restart(i)
            self.used[i] = 0
            for place in range(older, newer + 1 if self.most else older):
                self.keep(place, batch.games.state, batch.returns, i)
        elif self.most and snake.steps >= self.saved.snake(newer).steps + self.spacing:
            if self.saved.snake(newer).steps > self.saved.snake(older).steps:
                self.used[i] = 0
            self.keep(older, self.saved, self.returns, newer)
            self.keep(newer, batch.games.state, batch.returns, i)

    def keep(self, place: int, source: State, returns: np.ndarray, i: int) -> None:
        self.saved.copy_from(place, source, i, SAME_FOOD)
        self.returns[place] = returns[i]

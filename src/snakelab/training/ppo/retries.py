"""Second chances: a game that is lost goes back a few moves and is tried again.

A good player loses once in tens of thousands of moves, which is too seldom to learn from. Retrying gives the same
mistake many times, beside the moves that would have avoided it.
"""

from typing import NamedTuple

import numpy as np

from snakelab.envs.batch import Batch
from snakelab.game.position import Ending
from snakelab.game.streams import branch
from snakelab.jit import compiled, inlined

COPIES = 2


@compiled
class Retries(NamedTuple):
    """Game i keeps two earlier positions in `saved`: the older at 2i, and the newer at 2i + 1."""

    saved: Batch
    used: np.ndarray  # [i] retries of the older position
    most: int
    spacing: int  # moves between the positions

    def ready(self, batch: Batch, i: int) -> None:
        """Before a move: go back or begin anew if game i is over, and otherwise keep its position if it is time."""
        snake, older, newer = batch.at(i).snake, COPIES * i, COPIES * i + 1
        died = snake.ending == Ending.WALL.value or snake.ending == Ending.BODY.value
        if died and self.used[i] < self.most:
            self.used[i] += 1
            _copy(self.saved, older, batch, i)
            _copy(self.saved, older, self.saved, newer)
            snake.luck = branch(snake.luck, self.used[i])
        elif snake.ending != Ending.PLAYING.value or snake.length == 0:
            batch.restart(i)
            if self.most:
                self.used[i] = 0
                _copy(batch, i, self.saved, older)
                _copy(batch, i, self.saved, newer)
        elif self.most and snake.steps >= self.saved.at(newer).snake.steps + self.spacing:
            if self.saved.at(newer).snake.steps > self.saved.at(older).snake.steps:
                self.used[i] = 0
            _copy(self.saved, newer, self.saved, older)
            _copy(batch, i, self.saved, newer)


@inlined
def _copy(source: Batch, i: int, target: Batch, j: int) -> None:
    old, new = source.games, target.games
    new.snakes[j, 0], new.keys[j], target.returns[j] = old.snakes[i, 0], old.keys[i], source.returns[i]
    _copy_row(old.rings[i], new.rings[j])
    _copy_row(old.slots[i], new.slots[j])
    _copy_row(old.free[i], new.free[j])
    _copy_row(source.memories[i], target.memories[j])


@inlined
def _copy_row(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(len(source)):
        target[index] = source[index]

"""An agent as compiled code runs it: sense, judge, choose."""

from typing import NamedTuple, Protocol

import numpy as np

from snakelab.game.board import Board
from snakelab.game.position import NONE, Position
from snakelab.jit import compiled
from snakelab.senses.sense import Sense, Sensor


class Needs(NamedTuple):
    """What a decider is asked to do."""

    board: Board
    sense: Sense | None
    observed: int  # all the inputs that the sense gives
    inputs: int  # those that are judged at once
    outputs: int


class Judge(Protocol):
    """The compiled part of a decider: a `@compiled` NamedTuple, with scratch space for one game."""

    def adopt(self, genes: np.ndarray) -> None:
        """Take these parameters from now on."""

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        """Score the moves, from the inputs that start at `values[row]`. Returns where in `values` the scores are."""


@compiled
class Blind(NamedTuple):
    """The sensor of a decider that reads the position itself."""

    inputs: int = 0

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        pass


@compiled
class Player(NamedTuple):
    sensor: Sensor
    memory: np.ndarray  # the sensor's
    decider: Judge
    values: np.ndarray  # the inputs, then whatever the decider works out from them
    options: np.ndarray  # [heading, output] its action
    scores: np.ndarray  # [action] from the latest choice, for those that were allowed
    row_width: int  # of a sense with a row for each action; otherwise 0
    skips_reversal: bool
    skips_fatal: bool

    def choose(self, game: Position) -> int:
        """The first best of the moves allowed, or straight on if none is."""
        self.sensor.observe(game, self.memory, self.values)
        heading = game.snake.heading
        chosen, best, scores = heading, np.float32(np.nan), NONE
        for output in range(self.options.shape[1]):
            action = self.options[heading, output]
            if (self.skips_reversal and game.is_reversal(action)) or (self.skips_fatal and game.is_fatal(action)):
                continue
            if scores == NONE or self.row_width:
                scores = self.decider.judge(game, self.values, action * self.row_width)
            score = self.values[scores if self.row_width else scores + output]
            self.scores[action] = score
            if not score <= best:
                chosen, best = action, score
        return chosen

"""An agent as compiled code runs it: sense, score the moves, choose."""

from typing import NamedTuple, Protocol

import numpy as np

from snakelab.game import Position
from snakelab.jit import compiled
from snakelab.senses.sense import Sensor

PADDING = 32
"""Spare floats after a player's inputs and outputs, so that vector instructions may run past their ends."""


class Scorer(Protocol):
    """The compiled part of a decider: a `@compiled` NamedTuple, with scratch space for one game."""

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Write a score for each move. It may be asked about one position twice, and may start from any."""


@compiled
class Parameters(NamedTuple):
    """The numbers in a scorer that its decider's genes set."""

    values: np.ndarray = np.empty(0, np.float32)
    places: np.ndarray = np.empty(0, np.uint32)  # [gene] its index in `values`

    def load(self, genes: np.ndarray) -> None:
        for gene in range(len(genes)):
            self.values[self.places[gene]] = genes[gene]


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
    scorer: Scorer
    inputs: np.ndarray
    outputs: np.ndarray
    options: np.ndarray  # [heading, output] its action
    scores: np.ndarray  # [action] from the latest choice, for those that were allowed
    row_width: int  # where the scorer is given one move's row of inputs at a time; otherwise 0
    skips_reversal: bool
    skips_fatal: bool

    def skips(self, game: Position, action: int) -> bool:
        return (self.skips_reversal and game.is_reversal(action)) or (self.skips_fatal and game.is_fatal(action))

    def choose(self, game: Position) -> int:
        """The first best of the moves allowed, or straight on if none is."""
        self.sensor.observe(game, self.memory, self.inputs)
        heading = game.snake.heading
        chosen, best, scored = heading, np.float32(np.nan), False
        for output in range(self.options.shape[1]):
            action = self.options[heading, output]
            if self.skips(game, action):
                continue
            if self.row_width or not scored:
                self.scorer.score_moves(game, self.inputs[action * self.row_width :], self.outputs)
                scored = True
            score = self.outputs[0 if self.row_width else output]
            self.scores[action] = score
            if not score <= best:
                chosen, best = action, score
        return chosen

"""Evaluating a user's own model, which is given the observations of many games at once."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from snakelab.envs.stepper import REST, Stepper
from snakelab.game.streams import Purpose, series

Model = Callable[[np.ndarray], Any]

_AT_ONCE = 1024
_NUMBERS_AT_ONCE = 2**24


class Finished(NamedTuple):
    number: int
    score: int
    steps: int
    ending: int
    moves: np.ndarray  # empty unless they are kept


def batch_size(games: int, cells: int) -> int:
    return max(min(games, _AT_ONCE, _NUMBERS_AT_ONCE // cells), 1)


def play_batched(model: Model, stepper: Stepper, games: int, seed: int, keep_moves: bool) -> Iterator[Finished]:
    """The evaluation's games, in the order that they end. A place that comes free takes the next game."""
    batch, count = stepper.batch, stepper.count
    numbers, active, begun = np.arange(count), np.ones(count, bool), count
    moves = [bytearray() for _ in range(count)]
    batch.series[:], batch.numbers[:] = series(seed, Purpose.EVALUATION), numbers
    observations = stepper.restart()
    while active.any():
        stepper.choices[:] = REST
        stepper.choices[active] = stepper.choose(model(observations[active]), int(active.sum()))
        observations = stepper.step()
        for i in np.flatnonzero(active) if keep_moves else ():
            moves[i].append(batch.games.snakes[i, 0]["heading"])

        ended = active & (stepper.endings != 0)
        for i in np.flatnonzero(ended):
            made, moves[i] = np.frombuffer(moves[i], np.uint8), bytearray()
            yield Finished(int(numbers[i]), stepper.scores[i], stepper.steps[i], stepper.endings[i], made)
            active[i], numbers[i], batch.numbers[i] = begun < games, begun, begun
            begun += 1
        if (ended & active).any():
            observations = stepper.restart(ended & active)

"""Fitness functions: NumPy over the games of a whole generation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from snakelab.arena.loop import Outcomes
from snakelab.errors import InputError, unknown
from snakelab.game.position import ENDING_NAMES
from snakelab.game.world import World

Fitness = Callable[[np.ndarray, np.ndarray, np.ndarray], Any]

_HASTE = 0.1


def _score_and_speed(scores: np.ndarray, steps: np.ndarray, most: int) -> np.ndarray:
    """Of two equal scores, the shorter game wins."""
    pace = steps / (scores + 1)
    return scores + 0.5 + 0.5 * (scores - pace) / (scores + pace)


def _fill(scores: np.ndarray, steps: np.ndarray, most: int) -> np.ndarray:
    """From 0 to 1 on any board. Each halving of the cells left counts the same, and speed counts a little."""
    pace = steps / (scores + 1) / (most + 1)
    return np.maximum(1 - np.log1p(most - scores) / np.log1p(most) - _HASTE * np.minimum(pace, 1), 0)


BUILT_IN: dict[str, Callable[[np.ndarray, np.ndarray, int], np.ndarray]] = {
    "score": lambda scores, steps, most: scores,
    "score-squared": lambda scores, steps, most: scores**2 * 5000 + steps,
    "score-and-speed": _score_and_speed,
    "fill": _fill,
}
USERS_FITNESSES: dict[str, Fitness] = {}


def fitness(function: Fitness | None = None, *, name: str | None = None) -> Any:
    """Mark a function as a fitness: `function(scores, steps, endings)`, each an array of networks × games.

    It returns a value for each game, of which the mean is taken, or one for each network. Higher is better.
    """

    def register(function: Fitness) -> Fitness:
        title = name or function.__name__
        if title in BUILT_IN:
            raise InputError(f"There is a built-in fitness called '{title}'. Give yours another name.")
        USERS_FITNESSES[title] = function
        return function

    return register(function) if function else register


def find_fitness(name: str) -> Callable[[Outcomes, World], np.ndarray]:
    """A function that gives one finite value for each network."""
    known = [*BUILT_IN, *USERS_FITNESSES]
    if name not in known:
        raise unknown("fitness", name, known, "If it is your own, pass the file that defines it with --code.")

    def judge(outcomes: Outcomes, world: World) -> np.ndarray:
        scores, steps = outcomes.scores.astype(float), outcomes.steps.astype(float)
        if name in BUILT_IN:
            return BUILT_IN[name](scores, steps, world.board.cells - world.rules.start_length).mean(axis=1)
        try:
            values = np.asarray(USERS_FITNESSES[name](scores, steps, ENDING_NAMES.astype(str)[outcomes.endings]), float)
        except Exception as error:
            raise InputError(f"The fitness '{name}' raised {type(error).__name__}: {error}") from error
        if values.shape not in (scores.shape, scores.shape[:1]):
            raise InputError(
                f"The fitness '{name}' must return an array of shape {scores.shape} or {scores.shape[:1]}, "
                f"not {values.shape}."
            )
        if not np.isfinite(values).all():
            raise InputError(f"The fitness '{name}' returned NaN or infinity.")
        return values.reshape(len(scores), -1).mean(axis=1)

    return judge

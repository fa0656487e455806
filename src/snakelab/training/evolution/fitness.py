"""Fitness functions: NumPy over the games of a whole generation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from snakelab.arena.loop import Outcomes
from snakelab.errors import InputError
from snakelab.game import ENDING_NAMES, World
from snakelab.usercode import marker, require_one_definition, unknown_function, users_functions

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


def fitness(function: Fitness | None = None, *, name: str | None = None) -> Any:
    """Mark a function as a fitness: `function(scores, steps, endings)`, each an array of networks × games.

    It returns a value for each game, of which the mean is taken, or one for each network. Higher is better.
    """

    return marker("fitness", function, name, BUILT_IN)


def fitness_names() -> list[str]:
    return [*BUILT_IN, *users_functions("fitness")]


def find_fitness(name: str) -> Callable[[Outcomes, World], np.ndarray]:
    """A function that gives one finite value for each network."""
    if name not in fitness_names():
        raise unknown_function("fitness", name, fitness_names())

    require_one_definition("fitness", name)

    def measure(outcomes: Outcomes, world: World) -> np.ndarray:
        scores, steps = outcomes.scores.astype(float), outcomes.steps.astype(float)
        if name in BUILT_IN:
            return BUILT_IN[name](scores, steps, world.board.cells - world.rules.start_length).mean(axis=1)
        with (users := users_functions("fitness")[name]):
            values = np.asarray(users.function(scores, steps, ENDING_NAMES.astype(str)[outcomes.endings]), float)
        if values.shape not in (scores.shape, scores.shape[:1]):
            raise InputError(
                f"{users} must return an array of shape {scores.shape} or {scores.shape[:1]}, not {values.shape}."
            )
        if not np.isfinite(values).all():
            raise InputError(f"{users} returned NaN or infinity.")
        return values.reshape(len(scores), -1).mean(axis=1)

    return measure

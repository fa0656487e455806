"""The results of an evaluation, and their statistics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from snakelab.arena.loop import Outcomes
from snakelab.game import ENDINGS, Ending, World

Interval = tuple[float, float]


def mean_interval(values: np.ndarray) -> Interval | None:
    """Student's 95% interval for the mean. One value has none."""
    if len(values) < 2:
        return None
    margin = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / math.sqrt(len(values))
    return float(values.mean() - margin), float(values.mean() + margin)


def difference_interval(difference: float, means: Sequence[tuple[float, int]]) -> Interval | None:
    """Welch's 95% interval for a difference of means, from each one's variance and degrees of freedom."""
    variances, freedoms = np.array(means).T
    if not freedoms.all():
        return None
    if not variances.any():
        return difference, difference
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    margin = float(stdtrit(freedom, 0.975) * math.sqrt(variances.sum()))
    return difference - margin, difference + margin


def rate_interval(successes: int, trials: int) -> Interval:
    """Wilson's 95% interval for a rate, which stays honest at none and at all."""
    z = float(ndtri(0.975))
    centre = (successes + z * z / 2) / (trials + z * z)
    margin = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return centre - margin if successes else 0.0, centre + margin if successes < trials else 1.0


def count_endings(endings: np.ndarray) -> dict[str, int]:
    counts = np.bincount(endings.ravel(), minlength=len(Ending))
    return {name: int(counts[ending]) for name, ending in ENDINGS.items()}


@dataclass(frozen=True, eq=False)
class Report:
    agent: str
    assist: str
    world: World
    seed: int
    outcomes: Outcomes = field(repr=False)
    seconds: float  # of playing only
    caveat: str = ""  # why an agent that promises to win couldn't promise it here

    @property
    def scores(self) -> np.ndarray:
        """One for each game."""
        return self.outcomes.scores

    @property
    def games(self) -> int:
        return len(self.scores)

    @property
    def mean_score(self) -> float:
        return float(self.scores.mean())

    @property
    def median_score(self) -> float:
        return float(np.median(self.scores))

    @property
    def min_score(self) -> int:
        return int(self.scores.min())

    @property
    def max_score(self) -> int:
        return int(self.scores.max())

    @property
    def mean_score_ci95(self) -> Interval | None:
        return mean_interval(self.scores)

    @property
    def endings(self) -> dict[str, int]:
        return count_endings(self.outcomes.endings)

    @property
    def win_rate(self) -> float:
        return self.endings["won"] / self.games

    @property
    def win_rate_ci95(self) -> Interval:
        return rate_interval(self.endings["won"], self.games)

    @property
    def mean_steps_to_win(self) -> float | None:
        steps = self.outcomes.steps[self.outcomes.endings == Ending.WON]
        return float(steps.mean()) if len(steps) else None

    @property
    def steps(self) -> int:
        """In all games together."""
        return int(self.outcomes.steps.sum())

    def as_dict(self) -> dict[str, Any]:
        """What `eval --json` prints."""
        figures = (
            *("games", "seed", "mean_score", "median_score", "min_score", "max_score", "mean_score_ci95"),
            *("win_rate", "win_rate_ci95", "mean_steps_to_win", "endings", "steps", "seconds"),
        )
        return {
            "agent": self.agent,
            "assist": self.assist,
            "board": self.world.board.model_dump(mode="json"),
            "rules": self.world.rules.model_dump(mode="json"),
            **{name: getattr(self, name) for name in figures},
            **({"caveat": self.caveat} if self.caveat else {}),
        }

    def _repr_html_(self) -> str:
        from snakelab.render.notebook import report_html

        return report_html(self)

    def __repr__(self) -> str:
        return (
            f"<Report of {self.agent} (assist {self.assist}) on {self.world}: "
            f"mean score {self.mean_score:.2f} and {self.win_rate:.1%} wins in {self.games:,} games>"
        )

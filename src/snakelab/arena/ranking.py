"""What a comparison gives."""

from collections.abc import Iterable
from typing import NamedTuple

from snakelab.arena.report import Report


class Failure(NamedTuple):
    """An entry of a tournament that couldn't finish its games."""

    agent: str
    error: str


def merit(report: Report) -> tuple[float, float]:
    """Lower is better: by mean score, and then by steps to a win."""
    return -report.mean_score, report.mean_steps_to_win or float("inf")


def places(reports: Iterable[Report]) -> list[tuple[int, Report]]:
    """Best first, each with its rank. Equals share one."""
    ranked = sorted(reports, key=merit)
    merits = list(map(merit, ranked))
    return [(merits.index(own) + 1, report) for own, report in zip(merits, ranked, strict=True)]


class Ranking(list[Report]):
    """The reports, in the order that the agents were given."""

    def __init__(self) -> None:
        self.failures: list[Failure] = []

    @property
    def ranked(self) -> list[Report]:
        return sorted(self, key=merit)

    def _repr_html_(self) -> str:
        from snakelab.render.notebook import ranking_html

        return ranking_html(self)

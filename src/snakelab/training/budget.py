"""When a run ends, and how far along its schedules are."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from snakelab.settings import Settings, Timed

Spent = Mapping[str, float]
"""What a run has used so far, under the names of the budget's limits."""

LIMITS = ("generations", "episodes", "steps", "seconds")
_NEARLY_DONE = 0.999  # A fraction of 1 tells a trainer that the budget is spent.
_MOST = 10**15


class Budget(Settings):
    """A run ends at the first limit that it reaches. Limits count from the start of the run, across resumes."""

    generations: int | None = Field(None, ge=1, le=_MOST, description="Stop after this many generations.")
    episodes: int | None = Field(None, ge=1, le=_MOST, description="Stop after this many training games.")
    steps: int | None = Field(None, ge=1, le=_MOST, description="Stop after this many training steps.")
    seconds: Annotated[float | None, Timed] = Field(
        None, ge=0.001, le=10**9, description="Stop after this long. Also written like 90s, 10m or 2h."
    )
    target_score: float | None = Field(
        None, ge=0, le=10**7, description="Stop once the champion's validation mean is this high."
    )

    @property
    def limits(self) -> dict[str, float]:
        return {name: limit for name in LIMITS if (limit := getattr(self, name)) is not None}

    def but(self, other: "Budget") -> "Budget":
        """Any limit in `other` replaces all of these."""
        target = self.target_score if other.target_score is None else other.target_score
        return Budget(**(other.limits or self.limits), target_score=target)

    def share(self, spent: Spent, since: Spent | None = None) -> float:
        """How much has been used, from 0 to 1, of what was left at `since`."""
        shares = [0.0]
        for name, limit in self.limits.items():
            start = since.get(name, 0) if since else 0
            shares.append(1.0 if spent[name] >= limit else (spent[name] - start) / (limit - start))
        return max(shares)

    def is_met_by(self, score: float | None) -> bool:
        """Whether a champion's validation mean, if there is a champion, has reached the target."""
        return score is not None and self.target_score is not None and score >= self.target_score


class Timeline(Settings):
    """Schedules go from `fraction`, where they were when the budget was last set, to 1 at its end."""

    budget: Budget
    fraction: float = 0
    since: dict[str, float] = Field(default_factory=dict)

    def at(self, spent: Spent) -> float:
        return self.fraction + (1 - self.fraction) * self.budget.share(spent, self.since)

    def extended(self, budget: Budget, spent: Spent) -> "Timeline":
        if budget.limits == self.budget.limits:
            return self.model_copy(update={"budget": budget})
        return Timeline(budget=budget, fraction=min(self.at(spent), _NEARLY_DONE), since=dict(spent))

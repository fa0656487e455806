"""What a checkpoint says of the run as a whole, and how a resumed run's budget follows from it."""

from typing import Any

from snakelab.agents.fingerprint import Fingerprint
from snakelab.errors import InputError
from snakelab.settings import Settings, dotted
from snakelab.training.budget import Budget, Timeline
from snakelab.training.champion import Champion
from snakelab.training.trainer import Recipe


def settings_of(recipe: Recipe) -> dict[str, Any]:
    return {"board.start": None} | dotted(recipe.model_dump(mode="json", exclude={"format", "budget"}))


class Ledger(Settings):
    timeline: Timeline
    settings: dict[str, Any]  # of its recipe, by dotted key
    edited: bool = False  # some that steer training were changed on the way
    fingerprint: Fingerprint | None = None  # of a user's sense
    rounds: int = 0
    into_round: int = 0  # how much of the next round is done, in the recipe's unit
    spent: dict[str, int | float]
    metrics_length: int = 0
    champion: Champion | None = None
    trainer: dict[str, Any]

    @property
    def finished(self) -> bool:
        budget = self.timeline.budget
        met = budget.is_met_by(self.champion.mean_score if self.champion else None)
        return not self.into_round and (met or budget.share(self.spent) >= 1)

    def extended_budget(self, budget: Budget, extension: Budget) -> Budget:
        for name, limit in extension.limits.items():
            if limit < self.spent[name] and limit != budget.limits.get(name):
                raise InputError(
                    f"The run has already used {self.spent[name]:,.0f} {name}. "
                    f"A budget counts from the start of the run, so give more than that."
                )
        # A target that has been met would end the longer run at once.
        met = extension.limits and self.champion and budget.is_met_by(self.champion.mean_score)
        return (Budget() if met else budget).but(extension)

"""Rules are values, and a named rule set is a choice of them."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pydantic import Field, model_validator

from snakelab.errors import unknown
from snakelab.settings import Settings

_MOST = 10**12


class RuleSet(NamedTuple):
    summary: str
    values: dict[str, Any]  # those that differ from `standard`
    any_dimension: bool = False


RULE_SETS = {
    "standard": RuleSet("The tail's cell is safe. Starves after 4 × cells steps without food.", {}, True),
    "strict": RuleSet("As standard, but the tail's cell is fatal.", {"tail_fatal": True}, True),
    "rays": RuleSet(
        "Reversals are ignored and the tail is fatal. Starves past 120 + 3 × length steps without food.",
        {
            "margin_before": 3,
            "margin_after": 3,
            "start_heading": "random",
            "reversal": "ignored",
            "tail_fatal": True,
            "starve_steps": 121,
            "starve_per_cell": 0,
            "starve_per_length": 3,
        },
    ),
    "compact": RuleSet(
        "Starts at length 2. Never starves, but ends at 200 + 13 × score steps.",
        {
            "start_length": 2,
            "margin_before": 3,
            "margin_after": 1,
            "starve_per_cell": 0,
            "allowance": 200,
            "allowance_per_food": 13,
        },
    ),
    "q-table": RuleSet(
        "A reversal is fatal from length 2. Starves after 500 steps without food.",
        {"reversal": "fatal", "starve_steps": 500, "starve_per_cell": 0},
    ),
    "move-scorer": RuleSet(
        "Starts in the centre. Reversals are ignored and the tail is fatal. Starves after 200 steps.",
        {"start": "centre", "reversal": "ignored", "tail_fatal": True, "starve_steps": 200, "starve_per_cell": 0},
    ),
    "tutorial": RuleSet(
        "Starts in the centre at length 3, heading east. The tail is fatal. Ends at 401 + 100 × score steps.",
        {
            "start_length": 3,
            "start": "centre",
            "start_heading": "east",
            "tail_fatal": True,
            "starve_per_cell": 0,
            "allowance": 401,
            "allowance_per_food": 100,
        },
    ),
}


class Rules(Settings):
    """A value that is left out comes from the rule set called `name`."""

    name: str = Field("standard", description="The rule set that gives the values not stated.")
    version: Literal[1] = 1
    start_length: int = Field(1, ge=1, le=1000, description="The snake's length at the start.")
    start: Literal["uniform", "centre"] = Field("uniform", description="Where the head starts.")
    start_heading: Literal["north", "east", "random"] = Field(
        "north", description="The heading before the first move. North is −1 along axis 0, east +1 along the last."
    )
    margin_before: int = Field(0, ge=0, le=10**6, description="Cells at the low end of each axis where no head starts.")
    margin_after: int = Field(0, ge=0, le=10**6, description="The same at the high end.")
    reversal: Literal["move", "ignored", "fatal"] = Field(
        "move", description="A reversal is an ordinary move, goes straight on, or is fatal from length 2."
    )
    tail_fatal: bool = Field(False, description="The cell that the tail is about to leave is fatal.")
    starve_steps: int = Field(
        0, ge=0, le=_MOST, description="It starves after this many steps without food, plus the next two. All 0: never."
    )
    starve_per_cell: int = Field(4, ge=0, le=10**6, description="More steps for each open cell of the board.")
    starve_per_length: int = Field(0, ge=0, le=10**6, description="More steps for each segment of the snake.")
    allowance: int = Field(
        0, ge=0, le=_MOST, description="The game ends at this many steps, plus the next for each food. 0: never."
    )
    allowance_per_food: int = Field(0, ge=0, le=10**6, description="Steps that each food adds to the allowance.")
    max_steps: int = Field(0, ge=0, le=_MOST, description="The game ends at this many steps. 0: never.")

    @model_validator(mode="before")
    @classmethod
    def _fill_from_rule_set(cls, data: Any) -> Any:
        data = {"name": data} if isinstance(data, str) else data
        if not isinstance(data, Mapping):
            return data
        name = str(data.get("name", "standard"))
        if name not in RULE_SETS:
            raise unknown("rule set", name, RULE_SETS)
        return {**RULE_SETS[name].values, **data}

    @property
    def starves(self) -> bool:
        return bool(self.starve_steps or self.starve_per_cell or self.starve_per_length)

    @property
    def always_ends(self) -> bool:
        return self.starves or bool(self.allowance or self.max_steps)

    def __str__(self) -> str:
        """The name, and whatever differs from that rule set."""
        changes = self.changes_from(Rules(name=self.name))
        return f"{self.name} ({changes})" if changes else self.name

    def changes_from(self, other: "Rules") -> str:
        differing = ((key, value) for key, value in self if key != "name" and value != getattr(other, key))
        return ", ".join(f"{key}={str(value).lower()}" for key, value in differing)

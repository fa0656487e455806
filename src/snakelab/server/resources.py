"""What goes over HTTP. The browser's types are generated from these."""

from typing import Any, Literal

from pydantic import Field

from snakelab.scenes.messages import BoardInfo, Frame, Message, TableInfo
from snakelab.server.messages import Name, Speed

Value = bool | int | float | str | None


class AgentInfo(Message):
    id: str
    name: str
    group: Literal["built-in", "run", "file", "bot"]
    assist: str
    board: str | None  # its own
    about: str


class SettingInfo(Message):
    key: str
    help: str
    value: Value
    choices: list[str]
    low: float | None
    high: float | None
    prominent: bool


class RecipeInfo(Message):
    name: str
    about: str
    kind: str
    first_speed: float | None  # None if it can only go flat out
    settings: list[SettingInfo]


class Lab(Message):
    owner: bool  # a guest may play and watch, and change nothing
    recipes: dict[str, str | None]  # each with what this machine lacks for it, if anything
    first_agent: str
    films: list[str]  # the kinds of file that it can make


class Fault(Message):
    """In a form. It is an ordinary answer, since people make them as they type."""

    error: str
    key: str | None  # of the setting at fault


class Item(Message):
    kind: Literal["run", "sweep", "agent"]
    name: Name  # for an agent, its id


class Rename(Message):
    item: Item
    to: Name


class Removed(Message):
    id: str
    kind: Literal["run", "sweep", "agent"]
    name: str
    removed_at: float


class Start(Message):
    recipe: Name
    changes: dict[Name, bool | int | float | Name] = Field(default_factory=dict, max_length=200)
    speed: Speed | None = None


class Order(Message):
    """For a run. `more` is how much further it goes, in its own unit."""

    do: Literal["stop", "resume", "pace", "pause", "go", "step"]
    speed: Speed | None = None  # for `pace`; and for `resume`, which keeps the run's own if this is left out
    more: int = Field(0, ge=0, le=10**12)


class RunInfo(Message):
    name: str
    recipe: str = ""
    kind: str = ""
    board: str = ""
    unit: str = "steps"
    state: Literal["starting", "training", "stopped", "finished", "broken", "missing"]
    ours: bool = False  # this lab is training it, and so can pace and stop it
    speed: float | None = None  # when it isn't paused
    paused: bool = False
    sweep: str | None = None  # that it is part of
    paceable: bool = False
    problem: str | None = None
    spent: float = 0
    budget: float | None = None
    progress: float = 0
    seconds: float = 0
    rounds: int = 0
    champion_score: float | None = None
    best_score: int = 0


class SweepInfo(Message):
    name: str
    training: bool


class Curves(Message):
    """At most a few hundred points, each the mean of adjacent rounds."""

    columns: dict[str, list[float]]
    endings: dict[str, list[float]]  # shares
    remark: str | None


class Kept(Message):
    rounds: list[int]


class Family(Message):
    genes: int
    first: list[float]
    second: list[float]
    child: list[float]
    mutated: list[int]


class GeneticView(Message):
    kind: Literal["genetic"] = "genetic"
    board: BoardInfo
    generation: int
    move: int
    population: int
    ranks: list[int]
    games: list[Frame]
    family: Family | None


class QView(Message):
    kind: Literal["q-learning"] = "q-learning"
    board: BoardInfo
    episode: int
    epsilon: float
    game: Frame
    state: int | None
    states: int
    states_visited: int
    table: TableInfo | None


class TestResult(Message):
    games: int
    conditions: str
    assist: str
    mean_score: float
    interval: tuple[float, float] | None
    max_score: int
    win_rate: float
    endings: dict[str, int]


def value_of(value: Any) -> Value:
    """A setting's value as a form shows it."""
    return ", ".join(map(str, value)) if isinstance(value, list) else value

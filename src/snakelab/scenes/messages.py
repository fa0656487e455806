"""What a browser is told of boards, games and agents. Its types are generated from these."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

EMPTY, FOOD = 0, -1
Cells = list[int]
"""Pairs of a cell and its value: EMPTY, FOOD, or a serial number that grows along the body to the head."""


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class BoardInfo(Message):
    name: str
    shape: list[int]
    wrap: bool
    obstacles: list[int]
    cells: int


class Frame(Message):
    """One game: all its cells in a scene, and those that changed in a tick."""

    cells: Cells
    score: int
    step: int
    heading: int  # after a crash, the move that made it
    ending: str | None = None
    to: list[int] | None = None  # for each action, what to add to the head's cell; 0 for a wall. Sent when it changes.
    fatal: int = 0  # a bit for each action
    food: list[int] = Field(default_factory=list)  # its offset along each axis


class Player(Message):
    id: str
    name: str
    about: str = ""
    assist: str | None  # None for a person
    since: int = 0  # the step at which it took the game over
    learned: str | None = None  # its own board and rules, if these are others
    can_search: bool = False  # in the lab
    alone: bool  # the whole score is its own
    caveat: str  # why it can't keep its promise to win, from where it took over


class LayerInfo(Message):
    units: int
    shown: list[str]  # the names of the units that are drawn, which of a large layer are those that count most
    weights: list[list[float]]  # [unit shown, unit shown of the layer before]


class TableCell(Message):
    move: str | None  # the best, or None if the state was never visited
    verdict: Literal["unvisited", "sensible", "poor", "trapped"]
    scores: list[float]


class TableInfo(Message):
    """State 16 × direction + blocked, where the bits of `blocked` are the sides, the first highest."""

    directions: list[str]
    sides: list[str]
    moves: list[str]
    states: list[TableCell]


class Brain(Message):
    """What doesn't change about the agent that is being looked into."""

    about: str
    inputs: list[str]  # those that are shown
    input_count: int
    layers: list[LayerInfo]
    table: TableInfo | None


class Insight(Message):
    """One decision: the next, or in a game that was lost, the last."""

    rays: list[list[int]]  # the cells along each
    patch: list[int]  # other cells that it senses, or that a bot has marked
    route: list[int]  # the cells that a solver means to enter, up to the food
    cycle: list[int]  # the cells of the cycle that it will then be on, in order; left out on a large board
    lines: list[list[int]]  # with search: for each action, the cells of the line that it tried, if any
    inputs: list[float]
    layers: list[list[float]]
    state: int | None
    scores: list[float | None]  # for each action; empty if it can't be asked about this move again
    action: int
    output: int | None  # the unit of the last layer that stands for the action
    made: int  # the action, unless the rules ignore a reversal


class Stage(Message):
    """What holds from one step until the snake next eats."""

    step: int
    score: int
    length: int
    food: int | None


class Author(Message):
    """Of the moves from `player.since` until the next took over."""

    player: Player
    brain: Brain | None = None


class Track(Message):
    """One whole game, from which any of its positions can be read."""

    authors: list[Author]
    trail: list[int]  # the first body from its tail, and then each cell that the head entered
    headings: list[int]  # [step]
    stages: list[Stage]
    steps: int
    to: list[int]  # as in a Frame, at the last step
    ending: str | None
    insights: dict[int, dict[str, Any]]  # [step] the fields of its Insight that differ from the one before

    @property
    def names(self) -> list[str]:
        return [author.player.name for author in self.authors]


class Outcome(Message):
    """Of a race that is over."""

    places: list[int]  # for each game, from 1; equals share one
    verdict: str


class Reel(Message):
    """All that a page shows: a game, or a race."""

    board: BoardInfo
    about: str
    speed: float  # moves a second, at first
    tracks: list[Track]
    outcome: Outcome | None = None

"""What goes over a game's WebSocket. The browser's types are generated from these.

The server holds all of a table's settings. The page asks for changes, and shows what it is told.
"""

from typing import Annotated, Literal

from pydantic import Field

from snakelab.scenes.messages import BoardInfo, Brain, Frame, Insight, Message, Outcome, Player

MAX_SEATS = 4

Name = Annotated[str, Field(max_length=400)]
SeatNumber = Annotated[int, Field(ge=0, lt=MAX_SEATS)]
Speed = Annotated[float, Field(ge=0, le=100_000)]
Place = Literal["board", "seed", "players", "game"]


class Setup(Message):
    """A game for each player, on one seed. What is left out comes from the first agent that remembers it."""

    players: list[Name] = Field(min_length=1, max_length=MAX_SEATS)  # an agent's id, or "you"
    board: Name | None = None
    wrap: bool | None = None
    rules: Name | None = None
    home: Name | None = None  # the agent whose obstacles or changed rules these are, if there are any
    seed: int | Name | None = None  # as typed; if empty, one is drawn


class Numbered(Message):
    """After a lost connection the page repeats what wasn't confirmed, and no number is obeyed twice."""

    number: int | None = None


class Open(Numbered):
    type: Literal["open"]
    setup: Setup
    mend: bool | None = None  # leave out, with a notice, whatever can't be used: a link may have grown old


class Change(Numbered):
    """Begin again, with whatever is left out as it is."""

    type: Literal["change"]
    board: Name | None = None
    wrap: bool | None = None
    rules: Name | None = None
    seed: Name | None = None


class Choose(Numbered):
    """Another player for a seat. A game that goes on is handed over at the present move, unless `afresh`."""

    type: Literal["choose"]
    seat: SeatNumber
    player: Name | None = None  # if left out, the same
    search: Annotated[int, Field(ge=0, le=10**6)] | None = None  # its depth
    afresh: bool | None = None


class Add(Numbered):
    type: Literal["add"]


class Remove(Numbered):
    type: Literal["remove"]
    seat: SeatNumber


class Hand(Numbered):
    """Give a game to another player from the present move. What had followed that move is forgotten."""

    type: Literal["hand"]
    seat: SeatNumber
    player: Name | None = None  # if left out: from an agent to the person, or back


class SetSpeed(Numbered):
    """Moves a second. At 0 a game moves only on a key or a step, and null is flat out."""

    type: Literal["speed"]
    speed: Speed | None


class Turns(Numbered):
    """Whether a person's game waits for each key."""

    type: Literal["turns"]
    on: bool


class Pause(Numbered):
    type: Literal["pause"]
    paused: bool | None = None  # if left out, the opposite of now


class Key(Numbered):
    """It also takes a single game from its agent, and goes on from where a person's game was wound back to."""

    type: Literal["key"]
    action: int = Field(ge=0, lt=40)


class Step(Numbered):
    type: Literal["step"]


class Seek(Numbered):
    type: Literal["seek"]
    step: int = Field(ge=0, le=10**12)


class Rescue(Numbered):
    """Go back to the last move at which the tail could still be reached."""

    type: Literal["rescue"]
    seat: SeatNumber


class Look(Numbered):
    """Ask for insights into the first game's agent, or stop them."""

    type: Literal["look"]
    on: bool


class Save(Numbered):
    type: Literal["save"]
    seat: SeatNumber
    kind: Literal["record", "gif", "page"]  # A page has all the games, as far as they have been played.


class Ack(Numbered):
    """A tick has been drawn. Without these the games wait, so nothing piles up for a slow or hidden tab."""

    type: Literal["ack"]


_Choosing = Open | Change | Choose | Add | Remove | Hand
_Playing = SetSpeed | Turns | Pause | Key | Step | Seek | Rescue | Look | Save | Ack
Request = Annotated[_Choosing | _Playing, Field(discriminator="type")]


class Moment(Message):
    """All that belongs to one position comes in one message, so that no part is ever shown beside another's."""

    seats: list[Frame]
    brain: Brain | None = None  # in a tick, only if it has changed
    insight: Insight | None = None
    outcome: Outcome | None = None


class Scene(Moment):
    type: Literal["scene"] = "scene"
    setup: Setup  # complete, as a link would open it again
    board: BoardInfo
    rule_sets: list[str]  # those for this board
    players: list[Player]  # who makes each game's next move, or made its last
    longest: int  # the last step that has been played


class Tick(Moment):
    type: Literal["tick"] = "tick"
    players: list[Player] | None = None  # if they have changed


class Status(Message):
    """It follows the answer to every request, and greets a new connection."""

    type: Literal["status"] = "status"
    heard: int  # the number of the latest request
    paused: bool
    waiting: bool  # for a person's key
    speed: float | None = None
    fastest: float | None = None  # the limit on it while a person plays
    by_turns: bool
    looking: bool


class File(Message):
    type: Literal["file"] = "file"
    name: str
    base64: str


class Busy(Message):
    """The answer is on its way. The next message ends this."""

    type: Literal["busy"] = "busy"
    text: str


class Problem(Message):
    """Something was refused, or done otherwise than was asked."""

    type: Literal["error"] = "error"
    text: str
    place: Place = "game"  # where the page shows it


Reply = Scene | Tick | Status | File | Busy | Problem

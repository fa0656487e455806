"""What goes over a game's WebSocket. The browser's types are generated from these."""

from typing import Annotated, Literal

from pydantic import Field

from snakelab.game import MAX_SEED
from snakelab.scenes.messages import BoardInfo, Brain, Frame, Insight, Message, Player

MAX_SEATS = 4
MAX_SAFE_SEED = min(MAX_SEED, 2**53 - 1)  # the largest whole number that JavaScript keeps exact

Name = Annotated[str, Field(max_length=400)]
SeatNumber = Annotated[int, Field(ge=0, lt=MAX_SEATS)]
Speed = Annotated[float, Field(ge=0, le=100_000)]


class Open(Message):
    """Begin a game for each player, on one seed. What is left out comes from the first agent that remembers it."""

    type: Literal["open"]
    players: list[Name] = Field(min_length=1, max_length=MAX_SEATS)  # an agent's id, or "you"
    board: Name | None = None
    wrap: bool | None = None
    rules: Name | None = None
    home: Name | None = None  # see Scene
    seed: Annotated[int, Field(ge=0, le=MAX_SAFE_SEED)] | None = None


class SetSpeed(Message):
    """Moves a second. At 0 a game moves only on a key or a step, and null is flat out."""

    type: Literal["speed"]
    speed: Speed | None


class Pause(Message):
    type: Literal["pause"]
    paused: bool


class Key(Message):
    type: Literal["key"]
    action: int = Field(ge=0, lt=40)


class Step(Message):
    type: Literal["step"]


class Seek(Message):
    type: Literal["seek"]
    step: int = Field(ge=0, le=10**12)


class Hand(Message):
    """Give a game to another player from the present move. What had followed that move is forgotten."""

    type: Literal["hand"]
    seat: SeatNumber
    player: Name


class Rescue(Message):
    """Go back to the last move at which the tail could still be reached."""

    type: Literal["rescue"]
    seat: SeatNumber


class Look(Message):
    """Ask for insights into the first game's agent, or stop them."""

    type: Literal["look"]
    on: bool


class Save(Message):
    type: Literal["save"]
    seat: SeatNumber
    kind: Literal["record", "gif", "page"]  # A page has all the games, as far as they have been played.


class Ack(Message):
    """A tick has been drawn. Without these the games wait, so nothing piles up for a slow or hidden tab."""

    type: Literal["ack"]


Request = Annotated[
    Open | SetSpeed | Pause | Key | Step | Seek | Hand | Rescue | Look | Save | Ack, Field(discriminator="type")
]


class Scene(Message):
    type: Literal["scene"] = "scene"
    board: BoardInfo
    rules: str
    home: str | None = None  # the agent whose obstacles or changed rules these are, if there are any
    seed: int
    players: list[Player]
    seats: list[Frame]
    longest: int  # the last step that has been played


class Tick(Message):
    type: Literal["tick"] = "tick"
    seats: list[Frame]


class Status(Message):
    type: Literal["status"] = "status"
    paused: bool
    waiting: bool  # for a person's first key


class File(Message):
    type: Literal["file"] = "file"
    name: str
    base64: str


class Busy(Message):
    """The answer is on its way. The next message ends this."""

    type: Literal["busy"] = "busy"
    text: str


class Problem(Message):
    type: Literal["error"] = "error"
    text: str


Reply = Scene | Tick | Status | Brain | Insight | File | Busy | Problem

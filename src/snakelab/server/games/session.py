"""The games of one socket: up to four, on one seed, in step with each other."""

import base64
import secrets
import time
from collections.abc import Sequence

from snakelab.errors import InputError
from snakelab.game import Rules, World
from snakelab.play.game import Game
from snakelab.render.picture import gif_of_record
from snakelab.scenes.frames import FrameWriter, board_info
from snakelab.scenes.insight import Insights
from snakelab.scenes.messages import Frame
from snakelab.scenes.page import Page
from snakelab.server import messages as m
from snakelab.server.games.seat import YOU, Seat
from snakelab.server.library.catalogue import Library, world_for
from snakelab.server.limits import CellBudget, OneAtATime

FRAME_SECONDS = 1 / 30
_FASTEST_FOR_A_PERSON = 30
_WORK_SECONDS = 0.008  # for the moves of one frame
_one_gif = OneAtATime("The lab is making another GIF. Try again in a moment.")
_one_page = OneAtATime("The lab is making another page. Try again in a moment.")


class Session:
    def __init__(self, library: Library, cell_budget: CellBudget) -> None:
        self._library, self._cell_budget = library, cell_budget
        self._seats: list[Seat] = []
        self._writers: list[FrameWriter] = []  # what the browser has of each, since the last scene
        self._speed: float | None = 10
        self._paused = self._waiting = self._looking = False
        self._insights: Insights | None = None
        self._home: str | None = None
        self._due = 0.0
        self._stride = 1  # moves in a frame, as many as have lately fitted in _WORK_SECONDS

    def close(self) -> None:
        self._cell_budget.take(self, 0)
        self._seats = []  # A bot's process ends with its game.

    def wait(self) -> float | None:
        """Seconds until the next tick, or None if none is coming."""
        if self._paused or self._waiting or self._speed == 0 or all(seat.game.over for seat in self._seats):
            return None
        return max(self._due - time.monotonic(), 0)

    def tick(self) -> list[m.Reply]:
        speed = self._speed
        if self._person:
            speed = min(speed or _FASTEST_FOR_A_PERSON, _FASTEST_FOR_A_PERSON)
        count = self._stride if speed is None else min(max(round(speed * FRAME_SECONDS), 1), self._stride)
        interval = FRAME_SECONDS if speed is None else max(count / speed, FRAME_SECONDS / 2)
        start = time.monotonic()
        self._due = max(self._due + interval, start + interval / 2)
        replies = self._advance(count)
        self._stride = max(min(2 * count, int(count * _WORK_SECONDS / (time.monotonic() - start + 1e-9))), 1)
        return replies

    def handle(self, request: m.Request) -> list[m.Reply]:
        if isinstance(request, m.Open):
            return self._open(request)
        if isinstance(request, m.SetSpeed):
            self._speed, self._due = request.speed, min(self._due, time.monotonic() + FRAME_SECONDS)
            return []
        if isinstance(request, m.Look):
            self._looking, self._insights = request.on, None
            return self._look()
        if not self._seats:
            raise InputError("No game is open.")
        match request:
            case m.Pause(paused=paused):
                self._paused = paused
                return [self.status()]
            case m.Key(action=action):
                return self._press(action)
            case m.Step():
                self._paused, self._waiting = True, False
                return [*self._advance(1), self.status()]
            case m.Seek(step=step):
                return self._seek(step)
            case m.Rescue(seat=number):
                return self._seek(self._seat(number).last_escape())
            case m.Hand(seat=number, player=player):
                return self._hand(self._seat(number), player)
            case m.Save(kind="page"):
                return [_page(self._seats)]
            case m.Save(seat=number, kind=kind):
                return [_file(self._seat(number), kind)]
        return []

    @property
    def _person(self) -> Seat | None:
        return next((seat for seat in self._seats if seat.needs_keys), None)

    def _seat(self, number: int) -> Seat:
        if number >= len(self._seats):
            raise InputError(f"There is no game number {number}.")
        return self._seats[number]

    def _open(self, request: m.Open) -> list[m.Reply]:
        _one_person_at_most(request.players)
        agents = [None if player == YOU else self._library.agent(player) for player in request.players]
        homes = [player for player, agent in zip(request.players, agents, strict=True) if agent and agent.sense]
        home = request.home or next(iter(homes), None)
        own = self._library.agent(home).world if home else World()
        world = world_for(own, request.board, request.wrap, request.rules)
        seed = secrets.randbelow(10**6) if request.seed is None else request.seed
        self._cell_budget.take(self, world.board.size * len(agents))
        try:
            players = zip(request.players, agents, strict=True)
            self._seats = [Seat(Game(world=world, seed=seed), player, agent) for player, agent in players]
        finally:
            self._cell_budget.take(self, sum(seat.game.board.size for seat in self._seats))
        self._home = (
            home
            if world.board.obstacles or world.board.start is not None or world.rules != Rules(name=world.rules.name)
            else None
        )
        self._paused, self._stride = False, 1
        return self._scene()

    def _hand(self, seat: Seat, player: str) -> list[m.Reply]:
        _one_person_at_most([player, *(other.player.id for other in self._seats if other is not seat)])
        seat.hand(player, None if player == YOU else self._library.agent(player))
        for each in self._seats:
            each.forget_ahead()
        self._paused = False
        return self._scene()

    def _seek(self, step: int) -> list[m.Reply]:
        for seat in self._seats:
            seat.seek(step)
        self._paused = True
        return self._scene()

    def _press(self, action: int) -> list[m.Reply]:
        person = self._person
        if not person or action >= person.game.board.actions:
            return []
        moving = self.wait() is not None
        if not person.steering.press(person.game, action, moving) or moving:
            return []
        self._paused = self._waiting = False
        self._due = time.monotonic() + 1 / (self._speed or _FASTEST_FOR_A_PERSON)
        return [*self._advance(1), self.status()]

    def _advance(self, count: int) -> list[m.Reply]:
        """Every game makes the same number of moves, unless it ends. A replay stops where a person must go on."""
        before = self._person
        ahead = [seat.played - seat.game.steps for seat in self._seats if not seat.game.over]
        count = 1 if before else min([count, *filter(None, ahead)])
        try:
            for seat in self._seats:
                seat.advance(count)
        except InputError as error:
            self._paused = True
            return [*self._scene(), m.Problem(text=str(error))]
        replies = [m.Tick(seats=self._frames()), *self._look()]
        if self._person and not before:
            self._waiting = True
            replies.append(self.status())
        return replies

    def _frames(self) -> list[Frame]:
        return [writer.frame(seat.game) for writer, seat in zip(self._writers, self._seats, strict=True)]

    def status(self) -> m.Status:
        return m.Status(paused=self._paused, waiting=self._waiting)

    def _scene(self) -> list[m.Reply]:
        self._writers = [FrameWriter() for _ in self._seats]
        game, self._waiting, self._due = self._seats[0].game, bool(self._person), time.monotonic() + 0.3
        scene = m.Scene(
            board=board_info(game.board),
            rules=game.rules.name,
            home=self._home,
            seed=game.seed,
            players=[seat.player for seat in self._seats],
            seats=self._frames(),
            longest=max(seat.played for seat in self._seats),
        )
        return [scene, self.status(), *self._look()]

    def _look(self) -> list[m.Reply]:
        seat = self._seats[0] if self._seats else None
        if not (self._looking and seat and seat.agent) or seat.game.over:
            self._insights = self._insights if seat and seat.agent else None
            return []
        replies: list[m.Reply] = []
        if not (self._insights and (self._insights.agent, self._insights.board) == (seat.agent, seat.game.board)):
            self._insights = Insights(seat.agent, seat.game.board)
            replies.append(self._insights.brain)
        try:
            return [*replies, self._insights.into(seat.game)]
        except InputError as error:  # The moves before it must still reach the browser.
            self._paused = True
            return [*replies, self.status(), m.Problem(text=str(error))]


def _one_person_at_most(players: Sequence[str]) -> None:
    if players.count(YOU) > 1:
        raise InputError("You can play only one of the games.")


def _file(seat: Seat, kind: str) -> m.File:
    record = seat.record()
    if kind == "gif":
        with _one_gif.turn():
            data, _ = gif_of_record(record, speed=25)
    else:
        data = record.line()
    return _named(seat.game, "gif" if kind == "gif" else "jsonl", data)


def _page(seats: Sequence[Seat]) -> m.File:
    game = seats[0].game
    with _one_page.turn():
        page = Page.of([seat.track(len(seats)) for seat in seats], game.world, game.seed, game.number, speed=12)
        return _named(game, "html", page.html.encode())


def _named(game: Game, suffix: str, data: bytes) -> m.File:
    name = f"snake-{game.board.name.replace('^', 'p')}-{game.seed}.{suffix}"
    return m.File(name=name, base64=base64.b64encode(data).decode())

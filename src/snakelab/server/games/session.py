"""One table: its games in step with each other, all their settings, and what the browser is told of them."""

from typing import Any

from snakelab.errors import InputError
from snakelab.scenes.frames import FrameWriter, board_info
from snakelab.scenes.messages import Player
from snakelab.scenes.race import outcome_of
from snakelab.server import messages as m
from snakelab.server.games.lineup import Lineup
from snakelab.server.games.looking import Looking
from snakelab.server.games.pacing import FASTEST_FOR_A_PERSON, Pacing
from snakelab.server.games.saving import gif_file, page_file, record_file
from snakelab.server.games.seat import YOU, Seat
from snakelab.server.games.setups import problem_of, rule_sets_for


class Session:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup, self._pacing = lineup, Pacing()
        self._writers: list[FrameWriter] = []  # what the browser has of each game, since the last scene
        self._players: list[Player] = []  # as the browser has them
        self._paused = self._waiting = False
        self._chose_turns: bool | None = None
        self._looking: Looking | None = None
        self._heard = 0

    @property
    def _seats(self) -> list[Seat]:
        return self.lineup.seats

    @property
    def _person(self) -> Seat | None:
        return next((seat for seat in self._seats if seat.needs_keys), None)

    @property
    def _by_turns(self) -> bool:
        """Unless the person has chosen, it is so above two dimensions."""
        deep = any(seat.game.board.dimensions > 2 for seat in self._seats)
        return deep if self._chose_turns is None else self._chose_turns

    @property
    def _awaits_key(self) -> bool:
        return bool(self._person) and (self._waiting or self._by_turns)

    def status(self) -> m.Status:
        return m.Status(
            heard=self._heard,
            paused=self._paused,
            waiting=self._awaits_key,
            speed=self._pacing.speed,
            fastest=FASTEST_FOR_A_PERSON if self._person else None,
            by_turns=self._by_turns,
            looking=bool(self._looking),
        )

    def wait(self) -> float | None:
        """Seconds until the next tick, or None if none is coming."""
        held = self._paused or self._awaits_key or self._pacing.speed == 0
        return None if held or all(seat.game.over for seat in self._seats) else self._pacing.wait

    def greet(self) -> list[m.Reply]:
        """All that a new connection needs. A person's snake stands still until the next key."""
        self._waiting = True
        return [*(self._scene() if self._seats else []), self.status()]

    def tick(self) -> list[m.Reply]:
        before = self.status()
        with self._pacing.frame(bool(self._person)) as count:
            replies = self._advance(count)
        return replies if (status := self.status()) == before else [*replies, status]

    def handle(self, request: m.Request) -> list[m.Reply]:
        if request.number is not None and request.number <= self._heard:
            return []
        self._heard = request.number or self._heard
        try:
            return [*self._obey(request), self.status()]
        except InputError as error:
            return [problem_of(error), self.status()]

    def _obey(self, request: m.Request) -> list[m.Reply]:
        match request:
            case m.Open(setup=setup, mend=mend):
                return self._begun(self.lineup.open(setup, mend=bool(mend)))
            case m.SetSpeed(speed=speed):
                self._pacing.set_speed(speed)
            case m.Turns(on=on):
                self._chose_turns, self._waiting = on, True
            case m.Look(on=on):
                self._looking = Looking() if on else None
                return self._scene() if self._seats else []
            case _ if not self._seats:
                raise InputError("No game is open.")
            case m.Change() | m.Choose() | m.Add() | m.Remove() | m.Hand():
                return self._begun(self._change_lineup(request))
            case m.Pause(paused=paused):
                self._paused = not self._paused if paused is None else paused
                self._waiting &= self._paused
            case m.Key(action=action):
                return self._press(action)
            case m.Step():
                self._paused, self._waiting = True, False
                return self._advance(1)
            case m.Seek(step=step):
                return self._seek(step)
            case m.Rescue(seat=number):
                return self._seek(self.lineup.seat(number).last_escape())
            case m.Save(kind="page"):
                return [page_file(self._seats)]
            case m.Save(seat=number, kind=kind):
                return [(gif_file if kind == "gif" else record_file)(self.lineup.seat(number))]
        return []

    def _change_lineup(self, request: m.Change | m.Choose | m.Add | m.Remove | m.Hand) -> list[m.Problem]:
        lineup = self.lineup
        match request:
            case m.Change():
                return lineup.change(request)
            case m.Choose():
                return lineup.choose(request)
            case m.Add():
                return lineup.add()
            case m.Remove(seat=number):
                return lineup.remove(number)
            case m.Hand(seat=number, player=player):
                return lineup.hand(lineup.seat(number), player)

    def _begun(self, notices: list[m.Problem]) -> list[m.Reply]:
        self._paused, self._waiting = False, True
        return [*self._scene(), *notices]

    def _seek(self, step: int) -> list[m.Reply]:
        for seat in self._seats:
            seat.seek(step)
        self._paused = self._waiting = True
        return self._scene()

    def _steered_seat(self) -> Seat | None:
        """The person's game at this move, or else the one that they took over later, or else the only one."""
        yours = [seat for seat in self._seats if seat.player.id == YOU]
        yours += [seat for seat in self._seats if YOU in seat.players[-1:] or len(self._seats) == 1]
        return yours[0] if yours else None

    def _press(self, action: int) -> list[m.Reply]:
        seat = self._steered_seat()
        if not seat or seat.game.over or action >= seat.game.board.actions:
            return []
        replies = [] if seat.needs_keys else self._begun(self.lineup.hand(seat, YOU))
        moving = self.wait() is not None
        if not seat.steering.press(seat.game, action, moving) or moving:
            return replies
        self._paused = self._waiting = False
        self._pacing.after_key()
        return [*replies, *self._advance(1)]

    def _advance(self, count: int) -> list[m.Reply]:
        """Every game makes the same number of moves, unless it ends. A replay stops where a person must go on."""
        person = self._person
        ahead = [seat.played - seat.game.steps for seat in self._seats if seat.wound_back]
        try:
            self._move_all(1 if person else min([count, *ahead]))
        except InputError as error:
            self._paused = True
            return [*self._scene(look=False), problem_of(error)]
        self._waiting |= not person
        players, before = [seat.player for seat in self._seats], self._players
        self._players = players
        parts, problems = self._moment(look=True)
        return [m.Tick(players=None if players == before else players, **parts), *problems]

    def _move_all(self, count: int) -> None:
        """A bot may fail at any move, so it is asked before anyone makes that move, and the games stay in step."""
        for moves in [1] * count if any(seat.bot for seat in self._seats) else [count]:
            for seat in self._seats:
                if seat.bot:
                    seat.bot.act(seat.game)
            for seat in self._seats:
                seat.advance(moves)

    def _scene(self, look: bool = True) -> list[m.Reply]:
        self._writers, self._players = [FrameWriter() for _ in self._seats], [seat.player for seat in self._seats]
        self._pacing.after_scene()
        if self._looking:
            self._looking.start_over()
        board, (parts, problems) = self._seats[0].game.board, self._moment(look)
        scene = m.Scene(
            setup=self.lineup.setup,
            board=board_info(board),
            rule_sets=rule_sets_for(board),
            players=self._players,
            longest=max(seat.played for seat in self._seats),
            **parts,
        )
        return [scene, *problems]

    def _moment(self, look: bool) -> tuple[dict[str, Any], list[m.Problem]]:
        """The fields of a Moment, and any fault of the agent's in being looked into, which mustn't lose the frames."""
        seats = self._seats
        parts: dict[str, Any] = {
            "seats": [writer.frame(seat.game) for writer, seat in zip(self._writers, seats, strict=True)],
            "outcome": outcome_of([seat.finish for seat in seats]),
        }
        try:
            if look and self._looking:
                parts["brain"], parts["insight"] = self._looking.into(seats[0])
        except InputError as error:
            self._paused = True
            return parts, [problem_of(error)]
        return parts, []

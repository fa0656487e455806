"""Who plays at a table, and where: up to four games on one seed."""

import re
from functools import cache
from typing import Any

from snakelab.agents import Agent
from snakelab.errors import InputError
from snakelab.server import messages as m
from snakelab.server.games.seat import YOU, Seat
from snakelab.server.games.setups import STAND_IN, Opening, Refusal, at, require_one_person
from snakelab.server.library.catalogue import Library
from snakelab.server.limits import CellBudget


class Lineup:
    """A change that is refused leaves it as it was. Each change returns its notices."""

    def __init__(self, library: Library, cell_budget: CellBudget, guest: bool) -> None:
        self._library, self._cell_budget, self._guest = library, cell_budget, guest
        self.seats: list[Seat] = []
        self._setup: m.Setup
        self._last_agent = STAND_IN  # to hand a single game back to

    @property
    def cells(self) -> int:
        return sum(seat.game.board.size for seat in self.seats)

    @property
    def setup(self) -> m.Setup:
        """What would begin these games again, with their latest players."""
        return self._setup.model_copy(update={"players": [seat.players[-1] for seat in self.seats]})

    def take_room(self, cells: int) -> None:
        self._cell_budget.take(self, cells, self._guest)

    def seat(self, number: int) -> Seat:
        if number >= len(self.seats):
            raise InputError(f"There is no game number {number + 1}.")
        return self.seats[number]

    def _agent(self, player: str) -> Agent | None:
        """One that has been renamed or removed since it sat down can play on."""
        try:
            return None if player == YOU else self._library.agent(player, self._guest)
        except InputError:
            if seated := [seat.agents[player] for seat in self.seats if player in seat.agents]:
                return seated[0]
            raise

    def open(self, setup: m.Setup, *, mend: bool = False, stand_in: bool = False) -> list[m.Problem]:
        opening = Opening(cache(self._agent))
        setup, world = opening.completed(opening.mended(setup) if mend else setup)
        with at("board"):
            self.take_room(max(world.board.size * len(setup.players), self.cells))
        try:
            seats = [opening.seat(world, int(setup.seed or 0), each, mend or stand_in) for each in setup.players]
            if not (self.seats and self.seats[0].game.world == world):
                self._last_agent = STAND_IN
            self.seats, self._setup = seats, setup
        finally:
            self.take_room(self.cells)
        self._note_agent()
        return opening.notices

    def _begin_with(self, **changes: Any) -> list[m.Problem]:
        return self.open(self.setup.model_copy(update=changes), stand_in="board" in changes)

    def change(self, request: m.Change) -> list[m.Problem]:
        return self._begin_with(**request.model_dump(exclude={"type", "number"}, exclude_none=True))

    def add(self) -> list[m.Problem]:
        if len(self.seats) == m.MAX_SEATS:
            raise Refusal(f"A race has {m.MAX_SEATS} players at most.", "players")
        return self._begin_with(players=[*self.setup.players, STAND_IN])

    def remove(self, number: int) -> list[m.Problem]:
        gone = self.seat(number)
        return self._begin_with(players=[seat.players[-1] for seat in self.seats if seat is not gone] or [STAND_IN])

    def choose(self, request: m.Choose) -> list[m.Problem]:
        seat, players = self.seat(request.seat), self.setup.players
        player = request.player or re.sub(r"^search:\d+:", "", seat.player.id)
        players[request.seat] = player = f"search:{request.search}:{player}" if request.search else player
        return self._begin_with(players=players) if request.afresh or seat.game.over else self.hand(seat, player)

    def hand(self, seat: Seat, player: str | None) -> list[m.Problem]:
        player = player or (self._last_agent if seat.player.id == YOU else YOU)
        require_one_person([player, *(other.player.id for other in self.seats if other is not seat)])
        with at("players"):
            seat.hand(player, self._agent(player))
        for each in self.seats:
            each.forget_ahead()
        self._note_agent()
        return []

    def _note_agent(self) -> None:
        self._last_agent = next((id_ for id_ in reversed(self.seats[0].players) if id_ != YOU), self._last_agent)

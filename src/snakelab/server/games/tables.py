"""The lab's tables. One that has a key outlives its socket for a while, so that a lost connection loses no game."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from snakelab.errors import InputError
from snakelab.server.games.lineup import Lineup
from snakelab.server.games.session import Session
from snakelab.server.library.catalogue import Library
from snakelab.server.limits import MAX_CELLS, CellBudget

MAX_SOCKETS, MAX_GUEST_SOCKETS = 200, 190
KEPT_SECONDS = 30 * 60
_MAX_KEPT, _MAX_KEPT_CELLS = 200, 8 * MAX_CELLS


@dataclass(eq=False)
class Table:
    session: Session
    wanted_back: bool  # its page may return
    in_use: asyncio.Lock = field(default_factory=asyncio.Lock)
    displaced: asyncio.Event = field(default_factory=asyncio.Event)  # by a newer socket, before this one seemed dead


class Tables:
    def __init__(self, library: Library) -> None:
        self._library, self._cell_budget = library, CellBudget()
        self._tables: dict[object, Table] = {}
        self._kept: dict[object, asyncio.TimerHandle] = {}  # those without a socket, oldest first

    @asynccontextmanager
    async def seated(self, key: str | None, guest: bool) -> AsyncIterator[Table]:
        name = (key, guest) if key else object()
        table = self._tables.get(name) or self._new_table(guest, bool(key))
        table.displaced.set()
        async with table.in_use:
            self._tables[name], lineup = table, table.session.lineup
            table.displaced.clear()
            if timer := self._kept.pop(name, None):
                timer.cancel()
            try:
                lineup.take_room(lineup.cells)
                yield table
            finally:
                lineup.take_room(0)
                self._keep(name, table)

    def _new_table(self, guest: bool, wanted_back: bool) -> Table:
        limit = MAX_GUEST_SOCKETS if guest else MAX_SOCKETS
        if len(self._tables) - len(self._kept) >= limit:
            raise InputError(f"The lab is full: it shows {limit} games at most.")
        return Table(Session(Lineup(self._library, self._cell_budget, guest)), wanted_back)

    def _keep(self, name: object, table: Table) -> None:
        self._kept[name] = asyncio.get_running_loop().call_later(KEPT_SECONDS, self._drop, name)
        if not table.wanted_back:
            self._drop(name)
        while (
            len(self._kept) > _MAX_KEPT
            or sum(self._tables[each].session.lineup.cells for each in self._kept) > _MAX_KEPT_CELLS
        ):
            self._drop(next(iter(self._kept)))

    def _drop(self, name: object) -> None:
        self._kept.pop(name).cancel()
        self._tables.pop(name).session.lineup.seats = []  # A bot's process ends with its game.

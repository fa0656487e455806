"""A table's WebSocket: requests in, ticks out, and never more than a few ticks that haven't been drawn."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from snakelab.errors import InputError
from snakelab.jit import is_compiling
from snakelab.server import messages as m
from snakelab.server.games.tables import Table, Tables

MAX_UNDRAWN = 3
GOODBYE = 4000  # the code with which a page closes a socket whose games it is done with
_TRY_AGAIN_LATER = 1013
_PATIENCE_SECONDS = 0.4
_COMPILING = "Compiling for this machine, just this once…"
_REQUEST: TypeAdapter[m.Request] = TypeAdapter(m.Request)


async def serve_socket(socket: WebSocket, tables: Tables) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, asyncio.CancelledError):  # The second is the lab stopping during long work.
        try:
            async with tables.seated(socket.query_params.get("table"), not socket.scope["owner"]) as table:
                await _Channel(socket, table).serve()
        except InputError as error:
            await socket.send_text(m.Problem(text=str(error)).model_dump_json())
            await socket.close(_TRY_AGAIN_LATER)


class _Channel:
    def __init__(self, socket: WebSocket, table: Table) -> None:
        self._socket, self._table, self._session = socket, table, table.session
        self._undrawn = 0

    @property
    def _wait(self) -> float | None:
        return self._session.wait() if self._undrawn < MAX_UNDRAWN else None

    async def serve(self) -> None:
        receiving = asyncio.ensure_future(self._socket.receive())
        displaced = asyncio.ensure_future(self._table.displaced.wait())
        try:
            await self._work(self._session.greet)
            while not displaced.done():
                await asyncio.wait([receiving, displaced], timeout=self._wait, return_when=asyncio.FIRST_COMPLETED)
                if receiving.done():
                    received = receiving.result()
                    if received["type"] == "websocket.disconnect":
                        self._table.wanted_back &= received.get("code") != GOODBYE
                        return
                    receiving = asyncio.ensure_future(self._socket.receive())
                    await self._answer(received.get("text") or "")
                if self._wait == 0:
                    await self._work(self._session.tick)
        finally:
            receiving.cancel()
            displaced.cancel()

    async def _answer(self, text: str) -> None:
        try:
            request = _REQUEST.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            return await self._send(m.Problem(text=f"That message can't be used. {where} {fault['msg']}"[:300]))
        if isinstance(request, m.Ack):
            self._undrawn = max(self._undrawn - 1, 0)
            return None
        return await self._work(self._session.handle, request)

    async def _send(self, reply: m.Reply) -> None:
        self._undrawn += isinstance(reply, m.Tick)
        await self._socket.send_text(reply.model_dump_json(exclude_none=True))

    async def _work(self, function: Callable[..., list[m.Reply]], *arguments: Any) -> None:
        """Off the event loop, since a first call may compile, and a large board takes a while."""
        task = asyncio.ensure_future(run_in_threadpool(function, *arguments))
        said = None
        try:
            while not (await asyncio.wait([task], timeout=_PATIENCE_SECONDS))[0]:
                text = _COMPILING if is_compiling() else said or "Working…"
                if text != said:
                    await self._send(m.Busy(text=(said := text)))
        finally:
            replies = await task
        for reply in replies:
            await self._send(reply)

"""A game's WebSocket: requests in, ticks out, and never more than a few ticks that haven't been drawn."""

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
from snakelab.server.games.session import Session

MAX_UNDRAWN = 3
_PATIENCE_SECONDS = 0.4
_COMPILING = "Compiling for this machine, just this once…"
_REQUEST: TypeAdapter[m.Request] = TypeAdapter(m.Request)


async def serve_session(socket: WebSocket, session: Session) -> None:
    undrawn = 0

    async def send(reply: m.Reply) -> None:
        nonlocal undrawn
        undrawn += isinstance(reply, m.Tick)
        await socket.send_text(reply.model_dump_json(exclude_none=True))

    async def work(function: Callable[..., list[m.Reply]], *arguments: Any) -> None:
        """Off the event loop, since a first call may compile, and a large board takes a while."""
        task = asyncio.ensure_future(run_in_threadpool(_or_problem, function, *arguments))
        said = None
        try:
            while not (await asyncio.wait([task], timeout=_PATIENCE_SECONDS))[0]:
                text = _COMPILING if is_compiling() else said or "Working…"
                if text != said:
                    await send(m.Busy(text=(said := text)))
        finally:
            replies = await task
        for reply in replies or [session.status()] * bool(said):
            await send(reply)

    receiving = asyncio.ensure_future(socket.receive())
    try:
        with suppress(WebSocketDisconnect):
            while True:
                wait = session.wait() if undrawn < MAX_UNDRAWN else None
                await asyncio.wait([receiving], timeout=wait)
                if receiving.done():
                    received = receiving.result()
                    if received["type"] == "websocket.disconnect":
                        return
                    receiving = asyncio.ensure_future(socket.receive())
                    request = _parse(received.get("text") or "")
                    if isinstance(request, m.Problem):
                        await send(request)
                    elif isinstance(request, m.Ack):
                        undrawn = max(undrawn - 1, 0)
                    else:
                        await work(session.handle, request)
                if undrawn < MAX_UNDRAWN and session.wait() == 0:
                    await work(session.tick)
    finally:
        receiving.cancel()
        session.close()


def _parse(text: str) -> m.Request | m.Problem:
    try:
        return _REQUEST.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        return m.Problem(text=f"That message can't be used. {'.'.join(map(str, fault['loc']))} {fault['msg']}"[:300])


def _or_problem(function: Callable[..., list[m.Reply]], *arguments: Any) -> list[m.Reply]:
    try:
        return function(*arguments)
    except InputError as error:
        return [m.Problem(text=str(error))]

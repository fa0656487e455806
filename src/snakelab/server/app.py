"""The lab as an ASGI application."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from snakelab.errors import InputError
from snakelab.server.access import Access, Gate
from snakelab.server.games.channel import serve_socket
from snakelab.server.games.tables import Tables
from snakelab.server.library.bots import BotFolder
from snakelab.server.library.catalogue import Library
from snakelab.server.library.routes import agent_routes, housekeeping_routes, sweep_routes
from snakelab.server.library.uploads import MAX_UPLOAD_BYTES
from snakelab.server.training.processes import TrainingProcesses
from snakelab.server.training.routes import run_routes

PAGE = Path(__file__).parent / "page"
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(runs: Path, access: Access, code: list[Path], bots: Path | None = None) -> ASGIApp:
    library, trainings = Library(runs, BotFolder(bots)), TrainingProcesses(runs, code)
    tables = Tables(library)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(trainings.stop_all)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.include_router(agent_routes(library), prefix="/api")
    app.include_router(sweep_routes(library), prefix="/api")
    app.include_router(housekeeping_routes(library, trainings), prefix="/api")
    app.include_router(run_routes(library, trainings), prefix="/api")

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"[:300]}, 400)

    @app.websocket("/api/game")
    async def game(socket: WebSocket) -> None:
        await serve_socket(socket, tables)

    for suffix, media_type in _MEDIA_TYPES.items():  # Windows's registry may hold others, which browsers refuse.
        mimetypes.add_type(media_type, suffix)
    app.mount("/", StaticFiles(directory=PAGE, html=True, check_dir=False))
    return Gate(_limited(app), access)


def _limited(app: ASGIApp) -> ASGIApp:
    """Refuse a body that is too long, or that doesn't say how long it is, before any of it is read."""

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        if b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > MAX_UPLOAD_BYTES:
            text = f"An upload must state its length, and the limit is {MAX_UPLOAD_BYTES // 2**20} MB."
            return await JSONResponse({"error": text}, 413)(scope, receive, send)
        return await app(scope, receive, send)

    return check

"""HTTP for agents and sweeps. GET changes nothing, and guests may use nothing else."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from snakelab.agents import encode_agent
from snakelab.files import has_writer
from snakelab.game import RULE_SETS, Board
from snakelab.runs.standings import Results, results_of
from snakelab.server import resources as r
from snakelab.server.library.catalogue import MAX_RUNS_LISTED, Library
from snakelab.server.limits import require_lab_size
from snakelab.training.recipe import built_in_recipes

FIRST_AGENT = "ppo-10x10"


def agent_routes(library: Library) -> APIRouter:
    router = APIRouter()

    @router.get("/lab")
    def lab(request: Request) -> r.Lab:
        return r.Lab(
            owner=request.scope["owner"], recipes=[*built_in_recipes()], rules=[*RULE_SETS], first_agent=FIRST_AGENT
        )

    @router.get("/agents")
    def agents(board: str | None = None, wrap: bool = False) -> list[r.AgentInfo]:
        chosen = Board.parse({"shape": board, "wrap": wrap}, prefix="board") if board else None
        if chosen:
            require_lab_size(chosen)
        return library.agents(chosen)

    @router.post("/agents")
    async def add_agent(request: Request, name: Annotated[str, Query(max_length=200)] = "pasted") -> r.AgentInfo:
        return await run_in_threadpool(library.add, await request.body(), name)

    @router.get("/agent-file")
    def download(agent: str) -> Response:
        found = library.agent(agent)
        name = re.sub(r"[^A-Za-z0-9_-]+", "-", found.name).strip("-")[:80] or "agent"
        headers = {"Content-Disposition": f'attachment; filename="{name}.safetensors"'}
        return Response(encode_agent(found), media_type="application/octet-stream", headers=headers)

    return router


def sweep_routes(library: Library) -> APIRouter:
    router = APIRouter()

    @router.get("/sweeps")
    def sweeps() -> list[r.SweepInfo]:
        found = library.sweeps()[:MAX_RUNS_LISTED]
        return [r.SweepInfo(name=sweep.path.name, training=has_writer(sweep.path)) for sweep in found]

    @router.get("/sweep")
    def sweep(name: str) -> Results:
        return results_of(library.sweep(name))

    @router.get("/sweep/table")
    def table(name: str) -> Response:
        from snakelab.render.sweeps import table_csv

        headers = {"Content-Disposition": 'attachment; filename="table.csv"'}
        return Response(table_csv(results_of(library.sweep(name))), media_type="text/csv", headers=headers)

    return router

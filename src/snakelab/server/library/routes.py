"""HTTP for agents, sweeps and the bin. GET changes nothing, and guests may use nothing else."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from snakelab.agents import encode_agent
from snakelab.files import has_writer
from snakelab.render.video import kinds
from snakelab.runs.standings import Results, results_of
from snakelab.server import resources as r
from snakelab.server.games.setups import FIRST_AGENT
from snakelab.server.library.catalogue import MAX_RUNS_LISTED, Library, describe
from snakelab.server.library.housekeeping import Housekeeping
from snakelab.server.limits import lab_board
from snakelab.server.training.forms import lacking_for
from snakelab.server.training.processes import TrainingProcesses
from snakelab.training.recipe import built_in_recipes


def agent_routes(library: Library) -> APIRouter:
    router = APIRouter()

    @router.get("/lab")
    def lab(request: Request) -> r.Lab:
        recipes = {name: lacking_for(name) for name in built_in_recipes()}
        return r.Lab(owner=request.scope["owner"], recipes=recipes, first_agent=FIRST_AGENT, films=kinds())

    @router.get("/agents")
    def agents(board: str | None = None, wrap: bool = False) -> list[r.AgentInfo]:
        return library.agents(lab_board(board, wrap) if board else None)

    @router.post("/agents")
    async def add_agent(request: Request, name: Annotated[str, Query(max_length=200)] = "pasted") -> r.AgentInfo:
        id_ = f"file:{await run_in_threadpool(library.uploads.add, await request.body(), name)}"
        return describe(id_, library.agent(id_))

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


def housekeeping_routes(library: Library, trainings: TrainingProcesses) -> APIRouter:
    router, housekeeping = APIRouter(), Housekeeping(library, trainings.release)

    @router.post("/rename")
    def rename(order: r.Rename) -> None:
        housekeeping.rename(order.item, order.to)

    @router.post("/remove")
    def remove(item: r.Item) -> None:
        housekeeping.remove(item)

    @router.get("/bin")
    def removed(request: Request) -> list[r.Removed]:
        return housekeeping.removed() if request.scope["owner"] else []

    @router.post("/bin/bring-back")
    def bring_back(id: str) -> None:
        housekeeping.bring_back(id)

    @router.post("/bin/delete")
    def delete(ids: list[str]) -> None:
        """They are named, so that nothing goes that its owner hasn't seen in the bin."""
        housekeeping.delete_for_good(ids)

    return router

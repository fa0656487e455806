"""The lab's HTTP interface. GET changes nothing, and guests may use nothing else."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Json
from starlette.concurrency import run_in_threadpool

from snakelab.agents.file import encode_agent
from snakelab.api.evaluation import affordable_games, evaluate
from snakelab.errors import InputError
from snakelab.files import has_writer
from snakelab.game.board import Board
from snakelab.game.rules import RULE_SETS
from snakelab.runs.folder import RunFolder
from snakelab.runs.standings import Results, results_of
from snakelab.server import resources as r
from snakelab.server.forms import form_for, recipe_from
from snakelab.server.library import MAX_RUNS_LISTED, Library, require_lab_size
from snakelab.server.progress import metrics_of, run_info
from snakelab.server.shares import OneAtATime
from snakelab.server.snapshots import view_of
from snakelab.server.trainings import Trainings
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


def run_routes(library: Library, trainings: Trainings) -> APIRouter:
    router, one_test = APIRouter(), OneAtATime("Another test is running. Try again in a moment.")

    def info(name: str) -> r.RunInfo:
        child = trainings.children.get(name)
        try:
            return run_info(library.folder(name), child).model_copy(update={"name": name})
        except InputError as error:
            return r.RunInfo(name=name, state="broken", problem=(child and child.problem) or str(error))

    @router.get("/recipe")
    def recipe(name: str, changes: Annotated[Json[Any], Query()] = None) -> r.RecipeInfo | dict[str, str]:
        """A fault in a form is an ordinary answer, since people make them as they type."""
        try:
            return form_for(name, r.Start(recipe=name, changes=changes or {}).changes)
        except ValueError as error:
            return {"error": str(error)}

    @router.get("/runs")
    def runs() -> list[r.RunInfo]:
        starting = [name for name, child in trainings.children.items() if child.alive]
        return [info(name) for name in dict.fromkeys([*starting, *library.run_names()[:MAX_RUNS_LISTED]])]

    @router.post("/runs")
    def start(order: r.Start) -> r.RunInfo:
        recipe = recipe_from(order.recipe, order.changes)
        recipe.blank_agent()
        job = {"recipe": recipe.model_dump(mode="json")}
        return info(trainings.start(lambda: RunFolder.create(None, recipe.name, library.runs), job, order.speed))

    @router.get("/run")
    def run(name: str) -> r.RunInfo:
        return info(name)

    @router.post("/run")
    def command(name: str, order: r.Order) -> r.RunInfo:
        if order.do == "resume":
            now = info(name)
            if now.state == "broken":
                raise InputError(str(now.problem))
            budget = {now.unit: int(max(now.spent, now.budget or 0)) + order.more} if order.more else {}
            trainings.start(lambda: library.folder(name), {"budget": budget}, order.speed)
        elif order.do == "stop":
            trainings.running(name).stop()
        else:
            trainings.running(name).pace(0 if order.do == "step" else order.speed, steps=order.do == "step")
        return info(name)

    @router.get("/run/curves")
    def curves(name: str) -> r.Curves:
        return metrics_of(library.folder(name).metrics).refresh().curves()

    @router.get("/run/kept")
    def kept(name: str) -> r.Kept:
        return r.Kept(rounds=[*library.folder(name).champions()])

    @router.get("/run/live")
    def live(name: str) -> r.GeneticView | r.QView | None:
        return view_of(library.folder(name))

    @router.post("/run/test")
    def test(name: str) -> r.TestResult:
        agent = library.agent(f"run:{name}")
        require_lab_size(agent.world.board)
        with one_test.turn():
            report = evaluate(agent, games=affordable_games(agent.world.board))
        figures = {
            key: getattr(report, key) for key in ("games", "assist", "mean_score", "max_score", "win_rate", "endings")
        }
        return r.TestResult(conditions=str(report.world), interval=report.mean_score_ci95, **figures)

    return router

"""HTTP for runs. GET changes nothing, and guests may use nothing else."""

import mimetypes
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Json

from snakelab.api.evaluation import affordable_games, evaluate
from snakelab.api.films import film
from snakelab.errors import InputError, SettingError
from snakelab.runs.folder import RunFolder
from snakelab.runs.sweep import require_no_sweep
from snakelab.server import resources as r
from snakelab.server.library.catalogue import MAX_RUNS_LISTED, Library
from snakelab.server.limits import OneAtATime, require_lab_size
from snakelab.server.training.forms import form_for, lacking_for, recipe_from
from snakelab.server.training.processes import TrainingProcesses
from snakelab.server.training.progress import metrics_of, recipe_of, run_info
from snakelab.server.training.snapshots import view_of


def run_routes(library: Library, trainings: TrainingProcesses) -> APIRouter:
    router, one_test = APIRouter(), OneAtATime("Another test is running. Try again in a moment.")
    one_film = OneAtATime("The lab is making another film. Try again in a moment.")

    def info(name: str) -> r.RunInfo:
        child = trainings.children.get(name)
        try:
            return run_info(library.folder(name), child).model_copy(
                update={"name": name, "sweep": name.rpartition("/")[0] or None}
            )
        except InputError as error:
            if child and child.problem:  # It failed before it had a folder.
                return r.RunInfo(name=name, state="broken", problem=child.problem)
            return r.RunInfo(name=name, state="missing", problem=str(error))

    @router.get("/recipe")
    def recipe(name: str, changes: Annotated[Json[Any], Query()] = None) -> r.RecipeInfo | r.Fault:
        try:
            return form_for(name, r.Start(recipe=name, changes=changes or {}).changes)
        except ValueError as error:
            return r.Fault(error=str(error), key=error.key if isinstance(error, SettingError) else None)

    @router.get("/runs")
    def runs() -> list[r.RunInfo]:
        starting = [name for name, child in trainings.children.items() if child.alive]
        return [info(name) for name in dict.fromkeys([*starting, *library.run_names()[:MAX_RUNS_LISTED]])]

    @router.post("/runs")
    def start(order: r.Start) -> r.RunInfo:
        recipe = recipe_from(order.recipe, order.changes)
        if lacking := lacking_for(order.recipe):
            raise InputError(lacking)
        recipe.blank_agent()
        job = {"recipe": recipe.model_dump(mode="json")}
        return info(trainings.start(lambda: RunFolder.create(None, recipe.name, library.runs), job, order.speed))

    @router.get("/run")
    def run(name: str) -> r.RunInfo:
        return info(name)

    @router.post("/run")
    def command(name: str, order: r.Order) -> r.RunInfo:
        if order.do == "resume":
            resume(name, order)
        elif order.do == "stop":
            trainings.running(name).stop()
        else:
            child = trainings.running(name)
            child.pace({"pace": order.speed, "go": child.speed}.get(order.do, 0), steps=order.do == "step")
        return info(name)

    def resume(name: str, order: r.Order) -> None:
        now = info(name)
        if now.state in ("broken", "missing"):
            raise InputError(str(now.problem))
        require_no_sweep(library.folder(name))
        budget = {now.unit: int(now.spent) + order.more} if order.more else {}
        speed = order.speed if "speed" in order.model_fields_set else now.speed
        trainings.start(lambda: library.folder(name), {"budget": budget}, speed)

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

    @router.post("/run/film")
    def film_of(name: str, kind: Literal["gif", "mp4"]) -> Response:
        folder = library.folder(name)
        require_lab_size(recipe_of(folder).board)
        with one_film.turn(), tempfile.TemporaryDirectory() as scratch:
            film(folder.path, file := Path(scratch, f"film.{kind}"))
            return Response(file.read_bytes(), media_type=mimetypes.guess_type(file)[0])

    return router

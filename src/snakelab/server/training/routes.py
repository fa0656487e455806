"""HTTP for runs. GET changes nothing, and guests may use nothing else."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Json

from snakelab.api.evaluation import affordable_games, evaluate
from snakelab.errors import InputError
from snakelab.runs.folder import RunFolder
from snakelab.server import resources as r
from snakelab.server.library.catalogue import MAX_RUNS_LISTED, Library
from snakelab.server.limits import OneAtATime, require_lab_size
from snakelab.server.training.forms import form_for, recipe_from
from snakelab.server.training.processes import TrainingProcesses
from snakelab.server.training.progress import metrics_of, run_info
from snakelab.server.training.snapshots import view_of


def run_routes(library: Library, trainings: TrainingProcesses) -> APIRouter:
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

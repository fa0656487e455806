"""Starting and resuming runs."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, Unpack

from snakelab.agents.agent import Agent
from snakelab.api.loading import AgentLike, load, load_population
from snakelab.arena.arena import Arena
from snakelab.arena.spread import open_arena
from snakelab.errors import InputError, require_known
from snakelab.files import PathLike
from snakelab.formats.population import Population
from snakelab.game.world import WorldOptions
from snakelab.runs.folder import RunFolder
from snakelab.training.budget import Budget
from snakelab.training.evolution.recipe import EvolutionRecipe
from snakelab.training.live import Pace
from snakelab.training.loop import Ledger, Training, Watcher
from snakelab.training.recipe import complete, find_draft, find_recipe
from snakelab.training.trainer import Recipe


class BudgetOptions(TypedDict, total=False):
    """Any of the first four replaces the limits that the recipe has."""

    generations: int | None
    episodes: int | None
    steps: int | None
    time: str | float | None  # like "90s", "10m" or "2h", or seconds
    target_score: float | None


class TrainOptions(WorldOptions, BudgetOptions, total=False):
    pass


@dataclass(frozen=True)
class Run:
    """A run folder, read as it is now."""

    folder: RunFolder

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def champion(self) -> Agent:
        return self.folder.read_champion()

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.folder.recipe)

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A row for each round."""
        return self.folder.read_metrics()

    @property
    def ledger(self) -> Ledger:
        return Ledger.parse(self.folder.read_checkpoint().facts, self.folder.checkpoint)

    @property
    def steps(self) -> int:
        """Of training games, up to the last checkpoint."""
        return int(self.ledger.spent["steps"])

    @property
    def seconds(self) -> float:
        return self.ledger.spent["seconds"]

    def __fspath__(self) -> str:
        return str(self.path)


def open_run(path: PathLike) -> Run:
    return Run(RunFolder.open(Path(path)))


def take_budget(options: dict[str, Any]) -> Budget:
    given = {name: options.pop(name, None) for name in BudgetOptions.__annotations__}
    given["seconds"] = given.pop("time")
    return Budget.parse(given, prefix="budget")


def prepare(
    recipe: PathLike | Recipe,
    *,
    seed: int | None = None,
    start_from: AgentLike | None = None,
    tensorboard: bool = False,
    **options: Unpack[TrainOptions],
) -> Recipe:
    """The complete recipe that `train` would follow with these options."""
    draft = recipe.model_dump() if isinstance(recipe, Recipe) else find_draft(recipe)
    rest: dict[str, Any] = dict(options)
    require_known("option", rest, TrainOptions.__annotations__)
    budget = take_budget(rest)
    named = None if start_from is None or isinstance(start_from, Agent) else os.fspath(start_from)
    flags = {"seed": seed, "start_from": named, "tensorboard": tensorboard or None}
    rest["set"] = {**(rest.get("set") or {}), **{key: value for key, value in flags.items() if value is not None}}
    start = start_from or str(rest["set"].get("start_from") or draft.get("start_from", ""))
    found = complete(draft, load(start) if start else None, **rest)
    return found.model_copy(update={"budget": found.budget.but(budget)})


def train(
    recipe: PathLike | Recipe,
    *,
    seed: int | None = None,
    start_from: AgentLike | None = None,
    out: PathLike | None = None,
    tensorboard: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    watcher: Watcher | None = None,
    pace: Pace | None = None,
    **options: Unpack[TrainOptions],
) -> Run:
    """Train by a recipe's name or TOML file, into a new run folder.

    `set` changes any setting by its dotted key, and `watcher` is given each round's metrics. `ray` is the address
    of a Ray cluster on which a population plays. Ctrl-C saves the run and raises a KeyboardInterrupt that says how
    to go on.
    """
    recipe = prepare(recipe, seed=seed, start_from=start_from, tensorboard=tensorboard, **options)
    if isinstance(start_from, Agent):  # The recipe can't name it, so it must not claim a start from nothing.
        recipe = recipe.model_copy(update={"start_from": f"an agent called {start_from.name}"})
    start_from = start_from or recipe.start_from
    return _start(recipe, load_population(start_from) if start_from else None, out, workers, ray, watcher, pace)


def _arena_for(recipe: Recipe, blank: Agent, workers: int | None, ray: str | None) -> AbstractContextManager[Arena]:
    if ray is not None and not isinstance(recipe, EvolutionRecipe):
        raise InputError(
            f"One {recipe.kind} run can't be spread over machines. Ray takes populations, sweeps and evaluations."
        )
    return open_arena(blank, recipe.world, workers, ray)


def _start(
    recipe: Recipe,
    start: Population | None,
    out: PathLike | None,
    workers: int | None,
    ray: str | None,
    watcher: Watcher | None,
    pace: Pace | None,
) -> Run:
    blank = recipe.blank_agent()
    with _arena_for(recipe, blank, workers, ray) as arena:
        training = Training(recipe, blank, arena)
        training.begin(start)
        folder = RunFolder.create(None if out is None else Path(out), recipe.name)
        with folder.writing():
            folder.require_empty()
            training.run(folder, watcher, pace)
    return Run(folder)


def train_or_resume(
    recipe: Recipe, path: Path, *, workers: int | None, watcher: Watcher | None = None, start: Population | None = None
) -> Run:
    """Bring the run at `path` to its end, whether or not it has begun. `start` stands in for the recipe's file."""
    if RunFolder(path).recipe.exists():
        return resume(path, workers=workers, watcher=watcher)
    start = start or (load_population(recipe.start_from) if recipe.start_from else None)
    return _start(recipe, start, path, workers, None, watcher, None)


def resume(
    path: PathLike,
    *,
    tensorboard: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    watcher: Watcher | None = None,
    pace: Pace | None = None,
    **budget: Unpack[BudgetOptions],
) -> Run:
    """Go on with a run exactly where it stopped, to the end of its budget or of a larger one."""
    require_known("option", budget, BudgetOptions.__annotations__)
    run = open_run(path)
    with run.folder.writing():
        recipe = run.recipe.model_copy(update={"tensorboard": True} if tensorboard else {})
        blank = recipe.blank_agent()
        with _arena_for(recipe, blank, workers, ray) as arena:
            training = Training(recipe, blank, arena)
            training.restore(run.folder, take_budget(dict(budget)))
            training.run(run.folder, watcher, pace)
    return run

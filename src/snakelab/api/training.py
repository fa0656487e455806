"""Starting and resuming runs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict, Unpack, cast

from snakelab.agents import Agent, Population, agent_name
from snakelab.api.loading import AgentLike, asked_board, load_population
from snakelab.errors import InputError, UnnamedSenseError, require_known
from snakelab.files import PathLike, as_path
from snakelab.game import Board, BoardLike, World, WorldOptions, each_board
from snakelab.runs.folder import RunFolder
from snakelab.runs.sweep import require_no_sweep
from snakelab.settings import checked_changes, require_agreement
from snakelab.training.budget import Budget
from snakelab.training.live import Pace
from snakelab.training.loop import Training, Watcher
from snakelab.training.recipe import Draft, complete, find_draft
from snakelab.training.run import Run, open_run, open_training
from snakelab.training.trainer import Recipe


class BudgetOptions(TypedDict, total=False):
    """Any of the first four replaces the limits that the recipe has."""

    generations: int | None
    episodes: int | None
    steps: int | None
    time: str | float | None  # like "90s", "10m" or "2h", or seconds
    target_score: float | None


class TrainOptions(WorldOptions, BudgetOptions, total=False):
    """Of several boards and maps, the first is the run's own, and the others are its `trainer.boards`."""

    boards: Sequence[BoardLike]
    maps: Sequence[PathLike]


def take_budget(options: dict[str, Any]) -> Budget:
    given = {name: options.pop(name, None) for name in BudgetOptions.__annotations__}
    given["seconds"] = given.pop("time")
    return Budget.parse(given, prefix="budget")


def complete_from(draft: Draft, start_from: AgentLike | None = None, **options: Unpack[WorldOptions]) -> Recipe:
    """`complete`, given any agent that the run starts from."""
    said = draft | checked_changes(options.get("set"))
    start = str(said.get("start_from") or "") if start_from is None else start_from
    return complete(
        draft,
        None
        if isinstance(start, str) and not start
        else _start(start, said.get("sense"), asked_board(options)).champion,
        **options,
    )


def _start(source: AgentLike, sense: str | None, board: Board | None) -> Population:
    """A model that doesn't say what it sees is taken to have the recipe's sense, if its bounds allow that."""
    try:
        return load_population(source, board=board)
    except UnnamedSenseError:
        return load_population(source, sense=sense, board=board)


def _kept_in_recipe(place: WorldOptions) -> str | Board:
    board = place.get("board")
    return board if isinstance(board, str) else World().but(board=board, map=place.get("map")).board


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
    named = agent_name(start_from) if isinstance(start_from, str | os.PathLike) else None
    flags = {"seed": seed, "start_from": named, "tensorboard": tensorboard or None}
    first, *others = each_board(rest.pop("boards", ()), rest.pop("maps", ()), cast(WorldOptions, rest))
    rest, changes = dict(first), checked_changes(first.get("set"))
    if others:
        if "boards" not in type(vars(complete_from(draft, start_from, **first))["trainer"]).model_fields:
            raise InputError("This recipe trains on one board. The trainers ppo and cma take several.")
        if "trainer.boards" in changes:
            raise InputError("Give several boards and maps, or the setting trainer.boards, not both.")
        changes["trainer.boards"] = [_kept_in_recipe(each) for each in others]
    for key, value in flags.items():
        require_agreement(changes, key, f"The option {key}", value)
    rest["set"] = changes | {key: value for key, value in flags.items() if value is not None}
    found = complete_from(draft, start_from, **rest)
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
    if isinstance(start_from, Agent):  # The recipe can't name it, and must not claim a start from nothing.
        recipe = recipe.model_copy(update={"start_from": f"an agent called {start_from.name}"})
    with begun(recipe, start_from, workers, ray) as training:
        folder = RunFolder.create(None if out is None else as_path(out), recipe.name)
        with folder.writing():
            folder.require_empty()
            training.run(folder, watcher, pace)
    return Run(folder)


@contextmanager
def begun(
    recipe: Recipe, start_from: AgentLike | None = None, workers: int | None = 1, ray: str | None = None
) -> Iterator[Training]:
    """A run at its very start, with no folder yet. Whatever is wrong with its recipe has been said by then."""
    start_from = start_from or recipe.start_from
    start = _start(start_from, recipe.sense, recipe.board) if start_from else None
    with open_training(recipe, workers, ray) as training:
        training.begin(start)
        yield training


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
    require_no_sweep(run.folder)
    with run.folder.writing():
        recipe = run.recipe.model_copy(update={"tensorboard": True} if tensorboard else {})
        with open_training(recipe, workers, ray) as training:
            training.restore(run.folder, take_budget(dict(budget)))
            training.run(run.folder, watcher, pace)
    return run

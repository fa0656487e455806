"""Turning recipes, boards, settings and seeds into the entries of a sweep, all with one budget."""

import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from snakelab.agents import built_in_name, split_bot
from snakelab.api.training import begun, complete_from
from snakelab.errors import InputError, blaming, require_kind
from snakelab.game import World, WorldOptions
from snakelab.runs.sweep import MAX_RUNS, Entry
from snakelab.settings import as_typed, checked_changes
from snakelab.training.budget import Budget
from snakelab.training.recipe import Draft, split_keys
from snakelab.training.trainer import Recipe

Grid = Mapping[str, Any]
"""The values to try for each key, as a list or an array."""


def _points(grid: Grid) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _check(grid: Grid, changes: Mapping[str, Any], runs: int) -> None:
    for key in (*grid, *changes):
        if key == "seed" or key.split(".")[0] == "budget":
            raise InputError(
                f"A sweep gives all its rows the same seeds and budget, so '{key}' can't be set or varied."
            )
    for key, values in grid.items():
        if not (isinstance(values, list | tuple | range) and values):
            raise InputError(f"The grid needs a list of values for '{key}'.")
    if (runs := runs * math.prod(map(len, grid.values()))) > MAX_RUNS:
        raise InputError(f"{runs:,} runs are past the limit of {MAX_RUNS:,} in a sweep.")


def plan_entries(
    drafts: Sequence[Draft],
    places: Sequence[WorldOptions],
    grid: Grid,
    budget: Budget,
    seeds: int,
) -> list[Entry]:
    """Every recipe plays by the first one's board and rules, as changed by the options of each place."""
    changes = checked_changes(places[0].get("set"))
    require_kind(grid, Mapping, "The grid is a dictionary from keys to lists of values")
    grid = {key: values.tolist() if isinstance(values, np.ndarray) else values for key, values in grid.items()}
    _check(grid, changes, len(drafts) * len(places) * seeds)
    home, recipes = complete_from(drafts[0], changes.get("start_from")).world, []
    (of_worlds, of_recipes), (world_changes, recipe_changes) = split_keys(grid), split_keys(changes)
    for options, place in product(places, _points(of_worlds)):
        world = home.but(**(options | {"set": world_changes | place}))
        for draft, point in product(drafts, _points(of_recipes)):
            label = " ".join([draft["name"], *(f"{key}={as_typed(value)}" for key, value in point.items())])
            with blaming(label):
                recipe = complete_from(draft | {"board": world.board, "rules": world.rules}, set=recipe_changes | point)
                recipes.append((label, _checked(recipe, budget)))
    if len({recipe.budget for _, recipe in recipes}) > 1:
        raise InputError("These recipes have different budgets. Give one for all, such as --steps or --time.")
    return [
        Entry(
            label=label,
            board=each.board,
            rules=each.rules,
            fingerprint=each.blank_agent().with_fingerprint().fingerprint,
            recipe=each.model_dump(mode="json", exclude_none=True),
        )
        for label, each in recipes
    ]


def _checked(recipe: Recipe, budget: Budget) -> Recipe:
    recipe = recipe.model_copy(update={"budget": budget if budget.limits else recipe.budget})
    if recipe.budget.target_score is not None:
        raise InputError("A target score would give the rows unequal budgets. Give --steps or --time.")
    with begun(recipe):
        return recipe.model_copy(update={"start_from": from_anywhere(recipe.start_from)})


def from_anywhere(agent: str) -> str:
    """An agent's name, such that a sweep can be resumed from another folder."""
    return built_in_name(agent) or (os.path.abspath(agent) if os.path.exists(agent) or split_bot(agent) else agent)  # noqa: PTH100, PTH110


def require_distinct(entries: Sequence[Entry]) -> None:
    counts: Counter[tuple[World, str]] = Counter((entry.world, entry.label) for entry in entries)
    for (world, label), count in counts.items():
        if count > 1:
            raise InputError(f"Two rows on {world} would be called {label!r}. Leave one out, or give it another name.")

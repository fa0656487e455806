"""What there is to choose from."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakelab.agents import built_in_agent, built_in_names
from snakelab.errors import InputError, unknown
from snakelab.game import RULE_SETS
from snakelab.runs.folder import RunFolder, find_runs
from snakelab.runs.standings import results_of
from snakelab.runs.sweep import SweepFolder, find_sweeps
from snakelab.senses.catalogue import all_senses
from snakelab.settings import declared, dotted
from snakelab.training.recipe import built_in_recipes, find_recipe
from snakelab.training.run import Run

Rows = list[dict[str, Any]]


def listings(what: str | None, runs: Path) -> dict[str, Rows]:
    """One list by its name, all of them, or the settings of the recipe called `what`."""
    lists: dict[str, Callable[[], Rows]] = {
        "recipes": lambda: [{"name": name, "about": find_recipe(name).summary} for name in built_in_recipes()],
        "agents": lambda: [
            {"name": agent.name, "assist": agent.assist, "about": agent.summary}
            for agent in map(built_in_agent, built_in_names())
        ],
        "senses": lambda: [{"name": sense.name, "about": sense.summary} for sense in all_senses().values()],
        "rules": lambda: [{"name": name, "about": rules.summary} for name, rules in RULE_SETS.items()],
        "runs": lambda: [_run(folder) for folder in find_runs(runs)] + [_sweep(each) for each in find_sweeps(runs)],
    }
    if what is None or what in lists:
        return {name: rows() for name, rows in lists.items() if what in (None, name)}
    if what not in built_in_recipes() and not Path(what).suffix:
        raise unknown("list", what, [*lists, *built_in_recipes()])
    return {"settings": _settings(what)}


def _settings(name: str) -> Rows:
    recipe = find_recipe(name)
    values = dotted(recipe.model_dump(mode="json"))
    return [
        {
            "key": setting.key,
            "value": json.dumps(values.get(setting.key)).strip('"').replace("null", ""),
            "about": setting.help + f" ({setting.allowed})" * bool(setting.allowed),
        }
        for setting in declared(type(recipe))
    ]


def _run(folder: RunFolder) -> dict[str, Any]:
    row: dict[str, Any] = {"name": str(folder.path), "board": None, "trained": None, "champion": None}
    try:
        recipe, ledger = Run(folder).recipe, Run(folder).ledger
    except InputError as error:
        return row | {"state": str(error)}
    return row | {
        "board": str(recipe.board),
        "trained": f"{ledger.spent[recipe.unit]:,} {recipe.unit}",
        "champion": ledger.champion and round(ledger.champion.mean_score, 1),
        "state": "finished" if ledger.finished else "unfinished",
    }


def _sweep(folder: SweepFolder) -> dict[str, Any]:
    row: dict[str, Any] = {"name": str(folder.path), "board": None, "trained": None, "champion": None}
    try:
        results = results_of(folder)
    except InputError as error:
        return row | {"state": str(error)}
    state = "finished" if results.finished == results.trials else "unfinished"
    return row | {"trained": f"{results.finished:,} of {results.trials:,} trials", "state": state}

"""A recipe as a form, made from the same declarations as the command line's settings."""

from collections.abc import Mapping
from typing import Any

from snakelab.api.training import prepare
from snakelab.errors import InputError, require_known, unknown
from snakelab.game import RULE_SETS
from snakelab.senses.catalogue import all_senses
from snakelab.server.limits import require_lab_size
from snakelab.server.resources import RecipeInfo, SettingInfo, value_of
from snakelab.settings import declared, dotted
from snakelab.training.evolution.fitness import fitness_names
from snakelab.training.recipe import built_in_recipes, find_recipe
from snakelab.training.trainer import Recipe

FIRST_SPEEDS = {"q-learning": 6.0, "genetic": 12.0, "cma": 12.0}
"""Moves a second that a class can follow. Other trainers only go flat out."""

_WITHHELD = (
    "start_from",
    "tensorboard",
    "board.obstacles",
    "board.start",
    "trainer.options",
)  # No request may name a file.
_PROMINENT = {
    *("name", "seed", "board.shape", "board.wrap"),
    *("trainer.population", "trainer.discount", "trainer.epsilon_start", "trainer.epsilon_end"),
}
_FOR_A_CLASS: dict[str, dict[str, Any]] = {
    "q-table": {"validation.every": 1, "validation.games": 100},  # A slow run then has a curve from its first game.
    "ppo": {"board.shape": "6x6"},
}


def recipe_from(name: str, changes: Mapping[str, Any]) -> Recipe:
    if name not in built_in_recipes():
        raise unknown("recipe", name, built_in_recipes())
    keys = [setting.key for setting in declared(type(find_recipe(name))) if setting.key not in _WITHHELD]
    require_known("setting", changes, keys)
    given = {key: None if value == "" and key.startswith("budget.") else value for key, value in changes.items()}
    given = _FOR_A_CLASS.get(name, {}) | given
    recipe = prepare(name, set={key: value for key, value in given.items() if not key.startswith("budget.")})
    for world, _ in recipe.mix(1):
        require_lab_size(world.board)
    limits = {key.removeprefix("budget."): value for key, value in given.items() if key.startswith("budget.")}
    budget = recipe.budget.parse(recipe.budget.model_dump() | limits, prefix="budget")
    if not budget.limits and budget.target_score is None:
        raise InputError("The run needs a budget.")
    return recipe.model_copy(update={"budget": budget})


def form_for(name: str, changes: Mapping[str, Any]) -> RecipeInfo:
    """With the changes made, since some settings follow from others."""
    recipe = recipe_from(name, changes)
    values = dotted(recipe.model_dump(mode="json")) | {"board.shape": recipe.board.name}
    named = {
        "rules.name": [*RULE_SETS],
        "sense": sorted({*all_senses(), recipe.sense}),
        "trainer.fitness": fitness_names(),
    }
    settings = [
        SettingInfo(
            key=setting.key,
            help=setting.help,
            value=value_of(values[setting.key]),
            choices=named.get(setting.key, setting.choices),
            low=setting.bounds[0] if setting.bounds else None,
            high=setting.bounds[1] if setting.bounds else None,
            prominent=setting.key in {*_PROMINENT, f"budget.{recipe.unit}"},
        )
        for setting in declared(type(recipe))
        if setting.key not in _WITHHELD and (setting.key != "budget.generations" or recipe.unit == "generations")
    ]
    kind = recipe.kind
    return RecipeInfo(name=name, about=recipe.summary, kind=kind, first_speed=FIRST_SPEEDS.get(kind), settings=settings)

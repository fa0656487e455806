"""A recipe as a form, made from the same declarations as the command line's settings."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from snakelab.api.training import prepare
from snakelab.errors import InputError, SettingError, require_known, unknown
from snakelab.senses.catalogue import all_senses
from snakelab.server.games.setups import rule_sets_for
from snakelab.server.limits import lab_sized, require_lab_size
from snakelab.server.resources import RecipeInfo, SettingInfo, value_of
from snakelab.settings import Setting, declared, dotted
from snakelab.training.evolution.fitness import fitness_names
from snakelab.training.recipe import built_in_recipes, find_draft, find_recipe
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


_LIBRARIES = {
    "sb3": ("stable_baselines3", 'It needs Stable-Baselines3. In snakelab\'s folder, run: pip install ".[sb3]"'),
    "ppo": ("jax", "It needs JAX, which has no build for this machine."),
    "dqn": ("jax", "It needs JAX, which has no build for this machine."),
}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,\s]\d{3})+")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


def lacking_for(name: str) -> str | None:
    """What this machine lacks for a built-in recipe."""
    library, lack = _LIBRARIES.get(find_draft(name)["trainer"].get("kind"), ("", None))
    return lack if library and not find_spec(library) else None


def _as_meant(setting: Setting, value: Any) -> Any:
    """A number as people type it: a count like 1,000, or a fraction like 0,5."""
    if not (isinstance(value, str) and setting.bounds):
        return value
    text = value.strip()
    if _THOUSANDS.fullmatch(text):
        return re.sub(r"\D", "", text) if setting.whole else text
    if _DECIMAL_COMMA.fullmatch(text):
        return text.replace(",", ".")
    return None if text == "" and setting.key.startswith("budget.") else text


def _plainly(error: SettingError, setting: Setting) -> str:
    """For beside the setting's field."""
    if error.cause or len(setting.bounds) != 2:
        return str(error.cause or error).removeprefix(f"{error.key}: ")
    return f"Give a {'whole ' * setting.whole}number from {setting.allowed}."


def recipe_from(name: str, changes: Mapping[str, Any]) -> Recipe:
    if name not in built_in_recipes():
        raise unknown("recipe", name, built_in_recipes())
    settings = {each.key: each for each in declared(type(find_recipe(name))) if each.key not in _WITHHELD}
    require_known("setting", changes, settings)
    try:
        with lab_sized():
            return _prepared(name, {key: _as_meant(settings[key], value) for key, value in changes.items()})
    except SettingError as error:
        key = re.sub(r"\.\d+$", "", error.key)  # One item of a list is shown at the list's field.
        if key not in settings:
            raise
        raise SettingError(_plainly(error, settings[key]), key) from error


def _prepared(name: str, given: Mapping[str, Any]) -> Recipe:
    given = _FOR_A_CLASS.get(name, {}) | dict(given)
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
        "rules.name": rule_sets_for(recipe.board),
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

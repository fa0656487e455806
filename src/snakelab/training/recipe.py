"""Recipes as TOML: finding, changing and writing them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import tomli_w

from snakelab.errors import InputError, blaming, unknown
from snakelab.files import PathLike, read_text
from snakelab.game.world import WorldOptions
from snakelab.settings import changed
from snakelab.training.genetic.trainer import GeneticRecipe
from snakelab.training.trainer import Recipe

MAX_RECIPE_BYTES = 32 * 2**20
RECIPE_KINDS: dict[str, type[Recipe]] = {"genetic": GeneticRecipe}


def built_in_recipes() -> dict[str, Path]:
    return {file.stem: file for file in sorted((Path(__file__).parent / "recipes").glob("*.toml"))}


def find_recipe(source: PathLike) -> Recipe:
    """The recipe of a name, or of a TOML file."""
    known = built_in_recipes()
    if source in known:
        return read_recipe(known[str(source)])
    if Path(source).suffix or Path(source).is_file():
        return read_recipe(Path(source))
    raise unknown("recipe", str(source), known, "A TOML file will do too.")


def read_recipe(path: Path) -> Recipe:
    return _parse(_read_data(path), path)


def _read_data(path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = {"name": path.stem} | tomllib.loads(read_text(path, MAX_RECIPE_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    if "extends" not in data:
        return data
    name, known = str(data.pop("extends")), built_in_recipes()
    with blaming(path):
        if name not in known:
            raise unknown("recipe to extend", name, known)
        base = _read_data(known[name]) | {"summary": ""}
    for key, value in data.items():
        merges = isinstance(value, dict) and isinstance(base.get(key), dict) and key != "budget"
        base[key] = base[key] | value if merges else value
    return base


def _parse(data: Mapping[str, Any], source: object = "") -> Recipe:
    trainer = data.get("trainer")
    kind = str(trainer.get("kind", "genetic")) if isinstance(trainer, Mapping) else "genetic"
    if kind not in RECIPE_KINDS:
        raise unknown("trainer.kind", kind, RECIPE_KINDS)
    return RECIPE_KINDS[kind].parse(data, source)


def adjusted(recipe: Recipe, **options: Unpack[WorldOptions]) -> Recipe:
    """The recipe with another board or rules, and with any setting changed by its dotted key."""
    changes = dict(options.get("set") or {})
    of_world = {key: changes.pop(key) for key in list(changes) if key.split(".")[0] in ("board", "rules")}
    world = recipe.world.but(**(options | {"set": of_world}))
    return _parse(changed(recipe.model_dump() | {"board": world.board, "rules": world.rules}, changes))


def as_toml(recipe: Recipe) -> str:
    data = recipe.model_dump(mode="json", exclude_none=True)
    data["board"]["shape"] = "x".join(map(str, recipe.board.shape))
    return tomli_w.dumps(data)

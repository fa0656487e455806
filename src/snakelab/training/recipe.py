"""Recipes as TOML: finding, changing and writing them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import tomli_w

from snakelab.agents import Agent
from snakelab.errors import InputError, blaming, unknown
from snakelab.files import PathLike, as_path, read_text
from snakelab.game import Board, Rules, World, WorldOptions
from snakelab.settings import changed, checked_changes
from snakelab.training.budget import LIMITS
from snakelab.training.cma import CmaRecipe
from snakelab.training.dqn.trainer import DqnRecipe
from snakelab.training.evolution.trainer import EvolutionRecipe
from snakelab.training.genetic.trainer import GeneticRecipe
from snakelab.training.ppo.trainer import PpoRecipe
from snakelab.training.q_learning.trainer import QRecipe
from snakelab.training.sb3 import Sb3Recipe
from snakelab.training.trainer import DEFAULTS_KEY, RECIPES, Recipe
from snakelab.versions import upgraded

MAX_RECIPE_BYTES = 32 * 2**20
RECIPE_KINDS: dict[str, type[Recipe]] = {
    "genetic": GeneticRecipe,
    "cma": CmaRecipe,
    "q-learning": QRecipe,
    "dqn": DqnRecipe,
    "ppo": PpoRecipe,
    "sb3": Sb3Recipe,
}

Draft = dict[str, Any]
"""A recipe as it is written, which may leave values out."""


def built_in_recipes() -> dict[str, Path]:
    return {file.stem: file for file in sorted(RECIPES.glob("*.toml"))}


def find_draft(source: PathLike) -> Draft:
    """By a name, or from a TOML file."""
    known = built_in_recipes()
    path = as_path(source)
    if isinstance(source, str) and source in known:
        if path.is_file():
            raise InputError(
                f"'{source}' is both a built-in recipe and a file here. Write ./{source}, or rename the file."
            )
        return _read(known[str(source)])
    if not (Path(source).suffix or Path(source).is_file()):
        raise unknown("recipe", str(source), known, "A TOML file will do too.")
    draft = _read(Path(source))
    with blaming(source):
        complete(draft)
    return draft


def find_recipe(source: PathLike) -> Recipe:
    return complete(find_draft(source))


def recipe_of(agent: Agent) -> Recipe:
    """The recipe that an agent's file says it was trained by."""
    if not isinstance(agent.origin.get("settings"), dict):
        raise InputError(f"{agent.name} holds no recipe. A champion does, if it had one budget and began from no file.")
    draft = upgraded("recipe", agent.origin["settings"], agent.name)
    with blaming(agent.name):
        return complete(draft)


def _read(path: Path) -> Draft:
    text = read_text(path, MAX_RECIPE_BYTES)
    try:
        draft: Draft = {"name": path.stem} | tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    draft = upgraded("recipe", draft, path)
    if path.parent == RECIPES:
        draft.pop(DEFAULTS_KEY, None)
    if "extends" not in draft:
        return draft
    name, known = str(draft.pop("extends")), built_in_recipes()
    with blaming(path):
        if name not in known:
            raise unknown("recipe to extend", name, known)
    return _over(_read(known[name]) | {"summary": ""}, draft)


def _for_kind(draft: Draft, kind: Any) -> Draft:
    """A recipe that is given another kind of trainer keeps only the fitness of its own trainer's settings."""
    trainer = draft.get("trainer")
    if kind is None or not isinstance(trainer, dict) or trainer.get("kind", kind) == kind:
        return draft
    evolves = issubclass(RECIPE_KINDS.get(str(kind), Recipe), EvolutionRecipe) and "fitness" in trainer
    return draft | {"trainer": {"fitness": trainer["fitness"]} if evolves else {}}


def _for_moves(draft: Draft, relative: Any) -> Draft:
    """A recipe that is given relative moves, or loses them, drops its order of the other kind."""
    moves = draft.get("moves")
    if relative is None or not isinstance(moves, dict) or (relative in (True, "true")) == moves.get("relative", False):
        return draft
    return draft | {"moves": moves | {"order": []}}


def _over(base: Draft, draft: Draft) -> Draft:
    """Groups are merged key by key, except that any limit in a budget replaces all of the other's."""
    base = _for_kind(base, draft["trainer"].get("kind")) if isinstance(draft.get("trainer"), dict) else base
    base = _for_moves(base, draft["moves"].get("relative")) if isinstance(draft.get("moves"), dict) else base
    merged, budget = base | draft, draft.get("budget")
    for key in base.keys() & draft.keys() - (
        {"budget"} if isinstance(budget, dict) and budget.keys() & LIMITS else set()
    ):
        if isinstance(base[key], dict) and isinstance(draft[key], dict):
            merged[key] = base[key] | draft[key]
    return merged


def split_keys(changes: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the board and the rules, and all the others."""
    of_world = {key: value for key, value in changes.items() if key.split(".")[0] in ("board", "rules")}
    return of_world, {key: value for key, value in changes.items() if key not in of_world}


def complete(draft: Draft, start: Agent | None = None, **options: Unpack[WorldOptions]) -> Recipe:
    """The recipe with another board or rules, any setting changed by its dotted key, and the rest filled in."""
    of_world, changes = split_keys(checked_changes(options.get("set")))
    if start and start.sense:  # What the recipe doesn't say comes from the agent.
        draft = {"board": start.world.board, "rules": start.world.rules} | draft
    board = draft.get("board", {})
    written = World(
        Board.parse({"shape": board} if isinstance(board, str) else board, prefix="board"),
        Rules.parse(draft.get("rules", {}), prefix="rules"),
    )
    world = written.but(**(options | {"set": of_world}))
    draft = changed(
        _for_moves(_for_kind(draft, changes.get("trainer.kind")), changes.get("moves.relative")), changes
    ) | {
        "board": world.board,
        "rules": world.rules,
    }

    trainer = draft.get("trainer")
    kind = str(trainer.get("kind", "genetic")) if isinstance(trainer, Mapping) else "genetic"
    if kind not in RECIPE_KINDS:
        raise unknown("trainer.kind", kind, RECIPE_KINDS)
    defaults = RECIPE_KINDS[kind].defaults(world.board, str(draft.get("sense", "")), start)
    return RECIPE_KINDS[kind].parse(_over(defaults, draft))


def as_toml(recipe: Recipe) -> str:
    data = recipe.model_dump(mode="json", exclude_none=True)
    data["board"]["shape"] = recipe.board.name
    return tomli_w.dumps(data)

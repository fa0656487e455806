"""To and from the originals' files."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from snakelab.agents import Population, built_in_names, save_agent
from snakelab.api.loading import AgentLike, load, load_population
from snakelab.errors import InputError, require_known
from snakelab.files import PathLike, require_new, write_bytes
from snakelab.formats.catalogue import EXPORTS
from snakelab.game import WorldOptions
from snakelab.runs.folder import RunFolder


def import_agent(
    source: PathLike,
    out: PathLike | None = None,
    *,
    rank: int = 0,
    sense: str | None = None,
    **options: Unpack[WorldOptions],
) -> Path:
    """Write one network of another project's file as a new agent file. Rank 0 is its champion.

    `sense` and the options give what the file doesn't say of itself.
    """
    agent = load(load_population(source).member(rank), sense=sense)
    agent = replace(agent, world=agent.world.but(**options))
    agent.require_fit(agent.world.board)
    stem = Path(source).resolve().stem if os.path.exists(source) or source in built_in_names() else "pasted"  # noqa: PTH110
    path = Path(out or f"{stem}.safetensors")
    require_new(path)
    save_agent(agent, path)
    return path


def export(source: AgentLike, out: PathLike | None = None, *, format: str | None = None) -> Path:
    """Write an agent, a population or a run as a new file in an original's format.

    `format` is `json`, `npz`, `population` or `best`; or `recipe`, for the TOML that trains the agent again. By
    default it follows from `out`, or from the sense.
    """
    population = load_population(source)
    format = format or _format_for(population, None if out is None else Path(out))
    require_known("format", [format], [*EXPORTS, "recipe"])
    if format == "best" and isinstance(source, str | os.PathLike) and os.path.isdir(source):  # noqa: PTH112
        population = RunFolder(Path(source)).read_history()
    name, write = EXPORTS[format][1:] if format in EXPORTS else ("recipe.toml", _recipe_file)
    require_new(path := Path(out or name))
    write_bytes(path, write(population))
    return path


def _recipe_file(population: Population) -> bytes:
    from snakelab.training.recipe import as_toml, recipe_of

    return as_toml(recipe_of(population.champion)).encode()


def _format_for(population: Population, out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if suffix in (".json", ".npz"):
        return suffix[1:]
    if suffix == ".toml":
        return "recipe"
    if out and suffix == ".txt":
        return "best" if "best" in out.stem.lower() else "population"
    if suffix:
        raise InputError(f"Can't tell a format from {out}. End it in .json, .npz, .txt or .toml, or give --format.")
    agent = population.champion
    for name, candidate in EXPORTS.items():
        if candidate.system.sense == agent.sense:
            return "best" if population.generations else name
    raise InputError(f"None of the originals has the sense '{agent.sense}' of {agent.name}.")

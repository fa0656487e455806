"""To and from the originals' files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from snakelab.agents import Population, built_in_name, save_agent
from snakelab.api.loading import AgentLike, asked_board, is_folder, load_population
from snakelab.errors import InputError, require_known
from snakelab.files import PathLike, as_path, output_path, write_bytes
from snakelab.formats import onnx_file
from snakelab.formats.catalogue import EXPORTS
from snakelab.game import WorldOptions
from snakelab.runs.folder import RunFolder


def import_agent(
    source: PathLike,
    out: PathLike | None = None,
    *,
    rank: int = 0,
    sense: str | None = None,
    moves: str | Sequence[str] | None = None,
    force: bool = False,
    **options: Unpack[WorldOptions],
) -> Path:
    """Write one network of another project's file as a new agent file. Rank 0 is its champion.

    `sense`, `moves` and the options give what the file doesn't say of itself.
    """
    agent = load_population(source, sense=sense, moves=moves, board=asked_board(options)).member(rank)
    world = agent.world.but(**options)
    agent.require_fit(world.board)
    pasted = not (isinstance(source, str | os.PathLike) and os.path.exists(source))  # noqa: PTH110
    stem = built_in_name(source) or ("pasted" if pasted else Path(source).resolve().stem)
    path = output_path(f"{stem}.safetensors" if out is None else out, force)
    save_agent(replace(agent, world=world), path, force=force)
    return path


def export(source: AgentLike, out: PathLike | None = None, *, format: str | None = None, force: bool = False) -> Path:
    """Write an agent, a population or a run as a new file: an ONNX model, or in an original's format.

    `format` is `onnx`, `json`, `npz`, `population` or `best`; or `recipe`, for the TOML that trains the agent again.
    By default it follows from `out`, or from the sense.
    """
    population = load_population(source)
    format = format or _format_for(population, None if out is None else as_path(out))
    require_known("format", [format], [*EXPORTS, *_OWN_FORMATS])
    if format == "best" and is_folder(source):
        population = RunFolder(Path(source)).read_history()
    name, write = EXPORTS[format][1:] if format in EXPORTS else _OWN_FORMATS[format]
    path = output_path(name if out is None else out, force)
    write_bytes(path, write(population))
    return path


def _recipe_file(population: Population) -> bytes:
    from snakelab.training.recipe import as_toml, recipe_of

    return as_toml(recipe_of(population.champion)).encode()


_OWN_FORMATS: dict[str, tuple[str, Callable[[Population], bytes]]] = {
    "onnx": ("model.onnx", lambda population: onnx_file.write(population.champion)),
    "recipe": ("recipe.toml", _recipe_file),
}


def _format_for(population: Population, out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if suffix in (".json", ".npz", ".onnx"):
        return suffix[1:]
    if suffix == ".toml":
        return "recipe"
    if out and suffix == ".txt":
        return "best" if "best" in out.stem.lower() else "population"
    if suffix:
        raise InputError(
            f"Can't tell a format from {out}. End it in .onnx, .json, .npz, .txt or .toml, or give --format."
        )
    agent = population.champion
    for name, candidate in EXPORTS.items():
        if candidate.system.sense == agent.sense:
            return "best" if population.generations else name
    raise InputError(f"None of the originals has the sense '{agent.sense}' of {agent.name}.")

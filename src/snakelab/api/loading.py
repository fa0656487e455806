"""Whatever a user calls an agent: a file, a run folder, a built-in name or a pasted line."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from snakelab.agents import Agent, Moves, Population, built_in_agent, built_in_names, function_agent
from snakelab.errors import InputError, unknown
from snakelab.files import PathLike, read_bytes
from snakelab.formats import scorer_text
from snakelab.formats.catalogue import decode
from snakelab.runs.folder import RunFolder
from snakelab.senses.catalogue import find_sense

AgentLike = Agent | PathLike | Callable[..., Any]


def load(source: AgentLike, *, sense: str | None = None, relative: bool = False, flat: bool = True) -> Agent:
    """An agent, from its file, a run folder, a built-in name, another project's file, a line of one, or a function.

    `sense` gives a network another sense than its file implies. With it, a function is given batches of observations,
    as in an environment with the same `sense`, `relative` and `flat`.
    """
    if callable(source):
        return function_agent(source, sense, Moves(relative=relative), flat)
    if isinstance(source, Agent):
        agent = source
    elif isinstance(source, str) and source in built_in_names():
        agent = built_in_agent(source)
    elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a pasted line that is too long for a name.)
        agent = RunFolder.open(Path(source)).read_champion()
    else:
        agent = _read(source).champion
    if sense is None:
        return agent
    if agent.sense is None:
        raise InputError(f"{agent.name} reads the board itself, and takes no sense.")
    return replace(agent, sense=find_sense(sense).name)


def load_population(source: AgentLike) -> Population:
    """All the networks that `source` holds, with its champion first."""
    if isinstance(source, Agent) or callable(source) or source in built_in_names():
        return Population.of(load(source))
    if os.path.isdir(source):  # noqa: PTH112
        return RunFolder.open(Path(source)).read_population()
    return _read(source)


def _read(source: PathLike) -> Population:
    text = os.fspath(source)
    if not os.path.exists(text):  # noqa: PTH110
        if scorer_text.looks_like(text) or text.lstrip().startswith("{"):
            return decode(text.encode(errors="replace"), "the pasted network")
        if not Path(text).suffix and len(Path(text).parts) < 2:
            raise unknown("agent", text, built_in_names(), "A file or a run folder will do too.")
    return decode(read_bytes(Path(text)), text)

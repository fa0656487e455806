"""Who takes part in a comparison, under which label, and in which world."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from snakelab.agents import Agent, BotFile, read_bot, split_bot
from snakelab.api.loading import AgentLike, LoadOptions, is_folder, load_as_it_is, load_together
from snakelab.errors import InputError, require_range
from snakelab.files import printable
from snakelab.game import World, WorldOptions
from snakelab.runs.folder import RunFolder

MAX_ENTRIES = 1000
_SUFFIXES = {".py", ".safetensors", ".onnx", ".pth", ".zip", ".npz", ".json", ".txt"}


class Entry(NamedTuple):
    label: str
    player: Agent | BotFile | InputError  # the error of one that can't be loaded
    excused: bool  # if it fails, the others play on


def shared_world(agents: Sequence[Agent], options: WorldOptions) -> World:
    """That of the first agent that remembers one, with the options applied."""
    world = next((agent.world for agent in agents if agent.decider.genes.size), World()).but(**options)
    world.require_an_end()
    return world


def _is_run(folder: Path) -> bool:
    return RunFolder(folder).recipe.exists() or RunFolder(folder).best.exists()


def members(source: AgentLike) -> list[Path] | None:
    """The agents in a folder that isn't a run: its runs, and its files of a kind that may be one."""
    if not is_folder(source) or _is_run(Path(source)):
        return None
    found = [
        path
        for path in sorted(Path(source).glob("[!._]*"))
        if (_is_run(path) if path.is_dir() else path.suffix.lower() in _SUFFIXES)
    ]
    if not found:
        raise InputError(f"{source} is not a run, and has no agents in it.")
    return found


def count_entries(sources: Sequence[AgentLike]) -> int:
    return sum(len(members(source) or [source]) for source in sources)


def _member(path: Path, options: LoadOptions) -> Entry:
    source = os.path.join(path.parent, path.name)  # noqa: PTH118 (It keeps "./", so a run isn't taken for a built-in.)
    try:
        return Entry(str(path), read_bot(source) if split_bot(source) else load_as_it_is(source, **options), True)
    except InputError as error:
        return Entry(str(path), error, True)


def _distinct(entries: list[Entry]) -> list[Entry]:
    seen, labelled = Counter[str](), []
    for entry in entries:
        label = printable(entry.label)
        seen[label] += 1
        labelled.append(entry._replace(label=label + f" ({seen[label]})" * (seen[label] > 1)))
    return labelled


def searching(entries: list[Entry], depth: int) -> list[Entry]:
    """Those that can't search play as they are, unless none can."""
    if not depth:
        return entries
    able = {each.label: each.player for each in entries if isinstance(each.player, Agent) and each.player.can_search}
    if not able:
        raise InputError(f"{entries[0].label} can't search. That takes a network or a table that snakelab itself runs.")
    searchers = {label: replace(agent, name=label).with_search(depth) for label, agent in able.items()}
    return [
        entry._replace(label=agent.name, player=agent) if (agent := searchers.get(entry.label)) else entry
        for entry in entries
    ]


def enter(
    sources: Sequence[AgentLike], options: LoadOptions, place: WorldOptions, tournament: bool, apart: bool
) -> tuple[list[Entry], World]:
    """Only a `tournament` takes folders and excuses failures. Bots that play `apart` are read here, but not run."""
    folders = [members(source) if tournament else None for source in sources]
    require_range("The number of agents", sum(len(found or [None]) for found in folders), 1, MAX_ENTRIES)
    is_named = [not (found or (apart and split_bot(source))) for source, found in zip(sources, folders, strict=True)]
    named = [source for source, wanted in zip(sources, is_named, strict=True) if wanted]
    agents = [load_as_it_is(each, **options) for each in named] if any(folders) else load_together(named, **options)
    entries, loaded = [], iter(agents)
    for source, found, wanted in zip(sources, folders, is_named, strict=True):
        if found:
            entries += [_member(path, options) for path in found]
        else:
            player = next(loaded) if wanted else read_bot(source)
            label = player.name if isinstance(player, Agent) else player.label
            entries.append(Entry(label, player, tournament and not wanted))
    # One file in a folder must not set the rules for all.
    players = [entry.player for entry in entries if not isinstance(entry.player, InputError)]
    others = [player for player in players if isinstance(player, Agent)]
    alike = len(others) == len(players) and len({agent.world for agent in others if agent.decider.genes.size}) == 1
    return _distinct(entries), shared_world(others if alike else agents, place)

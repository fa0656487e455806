"""The agents and runs that the browser can name. No name is ever a path."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from snakelab.agents import Agent, built_in_agent, built_in_names, decode_agent
from snakelab.errors import InputError, require_range, unknown
from snakelab.files import read_bytes
from snakelab.game import Board
from snakelab.runs.folder import RunFolder
from snakelab.runs.sweep import SweepFolder, find_sweeps
from snakelab.scenes.introductions import introduction
from snakelab.server.library.bots import BotFolder
from snakelab.server.library.uploads import Uploads
from snakelab.server.resources import AgentInfo

MAX_RUNS_LISTED = 200
MAX_SEARCH = 50
UNTRAINED = "untrained"
_GROUPS: dict[str, Literal["run", "file", "bot"]] = {"run": "run", "file": "file", "bot": "bot"}


class Library:
    """An agent's id is a built-in name, `run:NAME`, `kept:ROUND:NAME`, `file:NAME`, `bot:NAME` or `search:DEPTH:ID`."""

    def __init__(self, runs: Path, bots: BotFolder) -> None:
        self.runs, self._bots = runs, bots
        self.uploads = Uploads(runs / ".agents", self.inside)

    def inside(self, path: Path) -> Path:
        """Links may lead anywhere, so they aren't followed out of the runs folder."""
        if not path.resolve().is_relative_to(self.runs.resolve()):
            raise InputError(f"{path.name} leads outside the runs folder.")
        return path

    def run_names(self) -> list[str]:
        """Newest first."""
        found = {}
        for recipe in self.runs.glob("*/recipe.toml"):
            with suppress(OSError, InputError):
                found[recipe.parent.name] = self.inside(recipe).stat().st_mtime
        return sorted(found, key=found.__getitem__, reverse=True)

    def sweeps(self) -> list[SweepFolder]:
        """Newest first."""
        found = {}
        for sweep in find_sweeps(self.runs):
            with suppress(OSError, InputError):
                found[sweep] = self.inside(sweep.file).stat().st_mtime
        return sorted(found, key=found.__getitem__, reverse=True)

    def sweep(self, name: str) -> SweepFolder:
        return SweepFolder(self._child(self.runs, name))

    def folder(self, name: str) -> RunFolder:
        """A run of a sweep is called SWEEP/RUN."""
        sweep, _, run = name.rpartition("/")
        parent = self.sweep(sweep) if sweep else None
        if name != run and not (parent and parent.file.exists()):
            raise InputError(f"There is no run called {name[:80]!r}.")
        return RunFolder(self._child(parent.path if parent else self.runs, run))

    def _child(self, parent: Path, name: str) -> Path:
        if not parent.is_dir() or name.startswith(".") or name not in os.listdir(parent):  # noqa: PTH208
            raise InputError(f"There is no run called {name[:80]!r}.")
        path = self.inside(parent / name)
        if not path.is_dir():
            raise InputError(f"{name[:80]!r} is not a run.")
        for entry in path.iterdir():
            if entry.is_symlink():
                self.inside(entry)
        return path

    def agent(self, id_: str, guest: bool = False) -> Agent:
        kind, _, name = id_.partition(":")
        if kind == "bot":
            return self._bots.agent(name, guest)
        if kind == "search":
            depth, _, name = name.partition(":")
            if not (depth.isdecimal() and len(depth) < 9) or name.startswith("search:"):
                raise InputError("An agent with search is called search:DEPTH:AGENT.")
            require_range("The depth of search in the lab", int(depth), 1, MAX_SEARCH)
            return self.agent(name, guest).with_search(int(depth))
        if kind == "run":
            return replace(self.folder(name).read_champion(), name=name)
        if kind == "kept":
            number, _, name = name.partition(":")
            files = {str(round_): file for round_, file in self.folder(name).champions().items()}
            if number not in files:
                raise InputError(f"{name} has kept no champion of round {number[:20]}.")
            return decode_agent(read_bytes(self.inside(files[number])), f"{name}, round {number}")
        if kind == "file":
            return self.uploads.read(name)
        if id_ == UNTRAINED:
            agent = built_in_agent("move-scorer")
            genes = np.random.default_rng(0).uniform(-1, 1, agent.decider.genes.size)
            about = "A move-scorer network with random genes, as each begins."
            return replace(agent.with_genes(genes), name=id_, summary=about, origin={})
        if id_ not in built_in_names():
            raise unknown("agent", id_, built_in_names())
        return built_in_agent(id_)

    def _ids(self) -> Iterator[str]:
        yield from (*built_in_names(), UNTRAINED)
        yield from (f"bot:{name}" for name in self._bots.files())
        yield from (f"run:{name}" for name in self.run_names()[:MAX_RUNS_LISTED])
        yield from (f"file:{stem}" for stem in self.uploads.files())

    def agents(self, board: Board | None) -> list[AgentInfo]:
        """Those that open and, given a board, can play on it."""
        found = []
        for id_ in self._ids():
            with suppress(InputError):
                agent = self.agent(id_)
                if board and agent.sense:
                    agent.require_fit(board)
                found.append(describe(id_, agent))
        return found


def describe(id_: str, agent: Agent) -> AgentInfo:
    return AgentInfo(
        id=id_,
        name=agent.name,
        group=_GROUPS.get(id_.partition(":")[0], "built-in"),
        assist=agent.assist,
        board=agent.world.board.name if agent.sense else None,
        about=introduction(agent),
    )

"""The agents that were loaded in the browser, each in a file that is named by its hash."""

import hashlib
import itertools
import threading
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from snakelab.agents import Agent, decode_agent, encode_agent
from snakelab.errors import InputError
from snakelab.files import read_bytes, write_bytes
from snakelab.formats.catalogue import decode
from snakelab.server.limits import require_lab_size

MAX_UPLOAD_BYTES = 16 * 2**20
MAX_UPLOADS = 200


def free_name(name: str, taken: Container[str], joint: str) -> str:
    numbered = (f"{name}{joint}{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _called(agent: Agent, name: str) -> bytes:
    return encode_agent(replace(agent, origin=agent.origin | {"loaded_as": name}))


class Uploads:
    def __init__(self, folder: Path, checked: Callable[[Path], Path]) -> None:
        """`checked` refuses a path that leads outside the lab."""
        self.folder, self._checked, self._naming = folder, checked, threading.Lock()

    def files(self) -> dict[str, Path]:
        return {file.stem: file for file in sorted(self.folder.glob("*.safetensors"))}

    def file(self, stem: str) -> Path:
        if stem not in (files := self.files()):
            raise InputError("That agent is not in this lab. Load its file under Runs.")
        return self._checked(files[stem])

    def read(self, stem: str) -> Agent:
        agent = decode_agent(read_bytes(self.file(stem)), stem)
        return replace(agent, name=str(agent.origin.get("loaded_as", stem)))

    def add(self, data: bytes, name: str) -> str:
        """Keep the champion of a file or a pasted line, and return its stem. A name that is taken gets a number."""
        agent = decode(data, name).champion
        require_lab_size(agent.world.board)
        agent.require_fit(agent.world.board)
        stem = hashlib.sha256(_called(agent, name)).hexdigest()[:12]
        with self._naming:
            if stem in self.files():
                return stem
            if len(self.files()) >= MAX_UPLOADS:
                raise InputError(f"The lab keeps at most {MAX_UPLOADS} loaded agents. Remove some first.")
            self._write(stem, agent, name)
        return stem

    def take_back(self, file: Path) -> None:
        """From the bin."""
        agent = decode_agent(read_bytes(file), file.stem)
        with self._naming:
            self._write(free_name(file.stem, self.files(), "-"), agent, str(agent.origin.get("loaded_as", file.stem)))

    def _write(self, stem: str, agent: Agent, name: str) -> None:
        file = self._checked(self.folder / f"{stem}.safetensors")
        write_bytes(file, _called(agent, free_name(name, self._names(), " ")))

    def rename(self, stem: str, name: str) -> None:
        with self._naming:
            agent = self.read(stem)
            if name != agent.name and name in self._names():
                raise InputError(f"There is already an agent called {name}.")
            write_bytes(self.file(stem), _called(agent, name))

    def _names(self) -> set[str]:
        names = set()
        for stem in self.files():
            with suppress(InputError):
                names.add(self.read(stem).name)
        return names

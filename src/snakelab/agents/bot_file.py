"""A bot in a Python file: `bot.py` for its `move`, and `bot.py:NAME` for another function or a class."""

import hashlib
import inspect
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from snakelab.agents.agent import Agent
from snakelab.agents.compiled_bot import CompiledBot, is_marked
from snakelab.agents.function import Bot, assist_of
from snakelab.errors import InputError
from snakelab.files import read_bytes
from snakelab.usercode import UsersFunction, running

_NAMED = re.compile(r"(?is)(.+\.py)(?::(\w+))?")


class BotFile(NamedTuple):
    """A bot as it was when its file was read. Nothing in it has been run."""

    label: str
    file: str
    name: str
    code: bytes

    def load(self) -> Agent:
        """Run the file in this process."""
        found = getattr(self._run(), self.name, None)
        is_class = inspect.isclass(found)
        move = getattr(found, "move", None) if is_class else found
        if not callable(move):
            needed = f"method {self.name}.move(self, game)" if is_class else f"function {self.name}(game)"
            raise InputError(f"{self.label} has no {needed}. Name another function, or a class, like bot.py:NAME.")
        if is_class and is_marked(move):
            raise InputError(f"{self.label}: @snakelab.agent compiles plain functions, not methods.")
        users = UsersFunction("bot", self.label, move, source=self.file)
        decider = CompiledBot(users) if is_marked(move) else Bot(users, found if is_class else None, stranger=True)
        return Agent(self.label, decider, label=assist_of(found, "solver"), summary="Your own bot.")

    def _run(self) -> Any:
        module = ModuleType(f"bot_{hashlib.sha256(os.fsencode(self.file)).hexdigest()[:12]}")
        module.__file__, sys.modules[module.__name__] = self.file, module
        if (folder := str(Path(self.file).parent)) not in sys.path:
            sys.path.append(folder)  # Last, so that a neighbour called random.py hides nothing.
        with running(self.label, self.file):
            exec(compile(self.code, self.file, "exec", dont_inherit=True), vars(module))
        return module


def split_bot(source: object) -> tuple[Path, str] | None:
    """The file and the function, if `source` names a bot."""
    named = _NAMED.fullmatch(os.fspath(source)) if isinstance(source, str | os.PathLike) else None
    return (Path(named[1]), named[2] or "move") if named and not os.path.isdir(named[0]) else None  # noqa: PTH112


def read_bot(source: Any) -> BotFile:
    named = split_bot(source)
    assert named
    return BotFile(os.fspath(source), str(named[0].absolute()), named[1], read_bytes(named[0]))

"""A bot in a process of its own, so that whatever it does ends only that process. This is no sandbox.

Orders go to the process pickled. What comes back is JSON, a line at a time, and is never unpickled.
"""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from snakelab.agents import BotFile
from snakelab.errors import InputError
from snakelab.game import World
from snakelab.usercode import loaded_files

MOVE_SECONDS = 1.0
_LONGEST_MESSAGE = 600


class Entrant(NamedTuple):
    """The first order: which bot to load, and for what."""

    bot: BotFile
    world: World
    move_seconds: float
    code: list[Path]  # the files that define users' senses

    @classmethod
    def of(cls, bot: BotFile, world: World, move_seconds: float) -> "Entrant":
        return cls(bot, world, move_seconds, [*loaded_files])


class Series(NamedTuple):
    """An order to play evaluation games. The other kind of order is a State, for a move in that position."""

    seed: int
    games: range
    recording: bool


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # With any processes that the bot has started.


def _end(process: subprocess.Popen[bytes]) -> None:
    _kill(process)
    with suppress(OSError), process:
        pass


class BotProcess:
    def __init__(self, printing: bool = False) -> None:
        """What the bot prints is dropped, unless `printing` sends it to standard error."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "snakelab.arena.bot_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if printing else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # A set of texts has the same order in every run.
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _end, self._process)
        self._where = ""

    def kill(self) -> None:
        """From any thread."""
        if self.close.alive:
            _kill(self._process)

    def load(self, entrant: Entrant) -> Any:
        """Returns the bot's assist label."""
        self._entrant = entrant
        return self.ask(entrant)

    def ask(self, order: object, progress: Callable[[int], None] | None = None) -> Any:
        """The answer to an order. The process keeps the time limit itself, so this never waits for ever."""
        orders, answers, last_words = self._process.stdin, self._process.stdout, ""
        assert orders
        assert answers
        with suppress(OSError):
            orders.write(pickle.dumps(order))
            orders.flush()
        for line in answers:
            if not line.startswith(b"{"):
                last_words += line.decode(errors="replace")
                continue
            match json.loads(line):
                case {"answer": answer}:
                    return answer
                case {"error": str(error)}:
                    self.close()
                    raise InputError(_shortened(error))
                case {"where": where, "done": done}:
                    self._where = where
                    if progress:
                        progress(done)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.close()
        raise InputError(self._cause(last_words))

    def _cause(self, last_words: str) -> str:
        """Of an end with no message, from the traceback that Python's fault handler wrote, if it did."""
        bot = self._entrant.bot
        name = Path(bot.file).name.encode("ascii", "backslashreplace").decode()
        line = re.search(rf'{re.escape(name)}", line (\d+)', last_words)
        if last_words.startswith("Timeout"):
            what = too_slow(self._entrant.move_seconds)
        else:
            what = f"ended its process with status {self._process.returncode}"
        return f"The bot '{bot.label}' {what}{f' at line {line[1]}' if line else ''}. {self._where}".strip()


def too_slow(seconds: float) -> str:
    return f"took more than {seconds:g} s, and was stopped"


def _shortened(message: str) -> str:
    """Its end says which game shows the fault."""
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[: _LONGEST_MESSAGE - 80]}…{message[-80:]}"

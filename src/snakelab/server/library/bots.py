"""The bots of `serve --bots`. Each game's bot runs in a process of its own, and never in the lab's."""

import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from snakelab.agents import Agent, BotFile, Decider, Moves, read_bot
from snakelab.arena.bot_process import MOVE_SECONDS, BotProcess, Entrant
from snakelab.errors import InputError
from snakelab.files import printable
from snakelab.play.game import Action, Game
from snakelab.senses.sense import Sense
from snakelab.usercode import UsersFunction

MAX_RUNNING, MAX_RUNNING_FOR_GUESTS = 40, 36


class BotFolder:
    def __init__(self, path: Path | None) -> None:
        self._path, self._lock, self._running = path, threading.Lock(), weakref.WeakSet[BotProcess]()
        self._spare = BotProcess(printing=True) if path else None  # Started ahead, since that takes a second.

    def files(self) -> dict[str, Path]:
        found = sorted(self._path.glob("[!._]*.[pP][yY]")) if self._path else []
        return {printable(file.name): file for file in found if file.is_file()}

    def agent(self, name: str, guest: bool) -> Agent:
        stem, colon, function = name.partition(".py:")
        file = self.files().get(stem + colon[:-1])
        if not file or (colon and not function.isidentifier()):
            raise InputError(f"This lab has no bot called {name[:80]!r}. It lists the folder given with --bots.")
        new_process = partial(self._new_process, MAX_RUNNING_FOR_GUESTS if guest else MAX_RUNNING)
        decider = LabBot(UsersFunction("bot", name, _Remote), f"{file}{colon[-1:]}{function}", new_process)
        return Agent(name, decider, label="solver", summary="Your own bot. Saving its file takes effect at once.")

    def _new_process(self, most: int) -> BotProcess:
        with self._lock:
            if sum(process.close.alive for process in self._running) >= most:
                raise InputError(f"The lab runs {most} bots at most. Try again when a game has been closed.")
            process, self._spare = self._spare or BotProcess(printing=True), BotProcess(printing=True)
            self._running.add(process)
        return process


class _Remote:
    """Asks a process for one game's moves, and starts another when the file is saved or the bot has failed."""

    def __init__(self, bot: "LabBot") -> None:
        self._bot = bot
        self._process: BotProcess | None = None
        self._loaded: BotFile | None = None
        self._asked: object = None  # A bot may remember things, so it is asked once about a position.

    def __call__(self, game: Game) -> Action:
        latest = read_bot(self._bot.source)._replace(label=self._bot.users.name)
        if not (self._process and self._process.close.alive and latest == self._loaded):
            self._process, self._loaded, self._asked = self._bot.new_process(), latest, None
            self._process.load(Entrant.of(latest, game.world, MOVE_SECONDS))
        if (position := (game.steps, game.position_key)) != self._asked:
            self._answer, self._asked = self._process.ask(game.games.state), position
        action, marks = self._answer
        game.mark(marks)
        return action


@dataclass(frozen=True, eq=False)
class LabBot(Decider):
    users: UsersFunction = field()
    source: str
    new_process: Callable[[], BotProcess]
    stranger = True

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        return _Remote(self)

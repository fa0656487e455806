"""The program in a bot's own process: it follows orders, and ends itself when the bot takes too long."""

import base64
import faulthandler
import json
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any, BinaryIO, NoReturn

from snakelab.agents import Agent, Moves, function_agent
from snakelab.arena.bot_process import Entrant, Series, too_slow
from snakelab.arena.python import PythonArena, whereabouts
from snakelab.errors import InputError
from snakelab.game import State
from snakelab.jit import is_compiling
from snakelab.play.game import Game
from snakelab.usercode import load_code

LOAD_SECONDS = 10
_LOOK_SECONDS = 0.05
_GRACE_SECONDS = 2
_COMPILE_SECONDS = 120


class Worker:
    def __init__(self, entrant: Entrant, answers: BinaryIO) -> None:
        self._entrant, self._answers, self._lock = entrant, answers, threading.Lock()
        self._arena: PythonArena | None = None
        self._game: Game | None = None  # of the positions that it is sent
        self._order, self._limit = 0, 0.0  # the number of the present order, and its seconds for a move

    def _send(self, **message: Any) -> None:
        try:
            with self._lock:
                self._answers.write(json.dumps(message).encode() + b"\n")
                self._answers.flush()
        except OSError:  # Whoever gave the orders is gone.
            _exit(1)

    def _where(self) -> str:
        return whereabouts(self._arena.playing) if self._arena and self._arena.playing else ""

    def _fail(self, what: str, frame: FrameType | None) -> NoReturn:
        bot = self._entrant.bot
        lines = [line for each, line in traceback.walk_stack(frame) if each.f_code.co_filename == bot.file]
        self._send(
            error=f"The bot '{bot.label}' {what}{f' at line {lines[0]}' if lines else ''}. {self._where()}".strip()
        )
        _exit(1)

    def _watch(self, thread: int) -> None:
        """Compiling is not thinking. If a long call keeps this thread from running, the fault handler steps in."""
        seen, since = None, time.monotonic()
        while True:
            limit, where, compiling = self._limit, self._where(), is_compiling()
            if (self._order, where) != seen or compiling or not limit:
                seen, since = (self._order, where), time.monotonic()
            elif time.monotonic() - since > limit:
                self._fail(too_slow(limit), sys._current_frames()[thread])
            if limit:
                self._send()  # It fails if nobody is listening.
            self._arm()
            time.sleep(_LOOK_SECONDS)

    def _arm(self) -> None:
        with self._lock:
            if self._limit:
                seconds = self._limit + _GRACE_SECONDS + _COMPILE_SECONDS * is_compiling()
                faulthandler.dump_traceback_later(seconds, file=self._answers, exit=True)
            else:
                faulthandler.cancel_dump_traceback_later()

    def _begin(self, limit: float) -> None:
        self._order, self._limit = self._order + 1, limit
        self._arm()

    def _answer(self, answer: Any) -> None:
        self._limit = 0
        self._send(answer=answer)

    def _play(self, agent: Agent, series: Series) -> dict[str, Any]:
        self._arena = arena = PythonArena(agent, self._entrant.world, series.recording, first=series.games.start)

        def announce(done: int) -> None:
            """Ahead of each game, in case the process has no chance to say where it ended."""
            self._send(where=f"(Game {series.games.start + done}, seed {series.seed}.)", done=done)

        announce(0)
        start = time.perf_counter()
        outcomes = arena.evaluate(series.seed, len(series.games), announce)
        self._limit, seconds = 0, time.perf_counter() - start
        moves = arena.moves_of(series.seed, outcomes.steps) if series.recording else ()
        return {
            "outcomes": [column.tolist() for column in outcomes],
            "moves": [base64.b64encode(each.tobytes()).decode() for each in moves],
            "seconds": seconds,
        }

    def _move(self, agent: Agent, state: State) -> tuple[int, list[int]]:
        self._game = self._game or Game(world=self._entrant.world, seed=0)
        self._game.become(state)
        thought = agent.think(self._game)
        return int(thought.action), list(thought.marks)

    def follow(self, orders: Iterator[Any]) -> None:
        entrant = self._entrant
        os._exit = lambda status: self._fail(f"ended its process with status {status}", sys._getframe())
        threading.Thread(target=self._watch, args=[threading.get_ident()], daemon=True).start()
        try:
            self._begin(max(LOAD_SECONDS, 10 * entrant.move_seconds))
            load_code(*(file for file in entrant.code if file.exists()))
            agent = entrant.bot.load()
            agent.require_fit(entrant.world.board)
            self._answer(agent.assist)
            for order in orders:
                self._begin(entrant.move_seconds)
                self._answer(self._play(agent, order) if isinstance(order, Series) else self._move(agent, order))
        except InputError as error:
            self._send(error=str(error))
        except BaseException as error:
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            self._fail(f"raised {type(error).__name__}", frame)


_exit = os._exit


def _orders(stream: BinaryIO) -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield pickle.load(stream)  # From the process that started this one, never from a file.


def main() -> None:
    """The bot gets an empty input, and what it prints goes to standard error."""
    orders, answers = _orders(os.fdopen(os.dup(0), "rb")), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: os.dup2(2, answers.fileno()))
    faulthandler.enable(answers)
    function_agent(lambda game: game.is_fatal(0) * 1, None, Moves(), True).advance(Game(seed=0), 1)  # Loads kernels.
    if entrant := next(orders, None):
        Worker(entrant, answers).follow(orders)
    _exit(0)


if __name__ == "__main__":
    main()

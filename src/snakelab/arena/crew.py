"""A vector environment's whole step as one compiled call, which several threads may share.

Each thread has a share of the games, which then stay in its core's cache. It takes them a few at a time, and goes on
to those that others haven't reached. So the caller never waits for a thread to wake, which takes as long as a thousand
games do. No result depends on who stepped a game.
"""

import math
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from snakelab.arena.arena import MAX_WORKERS
from snakelab.arena.batch import Batch
from snakelab.arena.stepper import RESTART, TERMINATES, TRUNCATES, Stepper, step_game
from snakelab.errors import require_range
from snakelab.game import Ending, Position
from snakelab.jit import entry_point, inlined, kernel
from snakelab.jit.intrinsics import atomic_add, atomic_finish, atomic_finished, prefetch, zero

_AT_ONCE = 64  # games, so that even their flags fill a line of the cache
_AHEAD = 6  # games between one whose cells are asked for and the one being stepped
_CACHE_BYTES, _LONGEST_ROW = 2**23, 2**14
_LINE = 16  # words between two threads' counters
_PATIENCE = 200_000  # looks at whether the others have finished, before sleeping until they have

Step = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""A row for each game: observations, rewards, terminated, truncated, scores and endings."""


@inlined
def _fetch(game: Position, stride: int) -> None:
    """Ask for what a move is likely to touch. `stride` is the distance between neighbours along the first axis."""
    snake = game.snake
    prefetch(game.ring, snake.front)
    prefetch(game.ring, (snake.front - snake.length) & (len(game.ring) - 1))
    for row in range(-2, 3):  # The mask looks one cell beyond the move.
        prefetch(game.slots, snake.head + row * stride)


@inlined
def _outgrows_cache(observations: np.ndarray) -> bool:
    """Whether to clear some rows at once before they are written, which spares fetching them from memory."""
    return observations.strides[0] <= _LONGEST_ROW and observations.nbytes >= _CACHE_BYTES


@kernel
def _step_share(
    batch: Batch,
    masks: np.ndarray,
    time_limit: int,
    choices: np.ndarray,
    step: Step,
    counters: np.ndarray,
    worker: int,
) -> bool:
    """Says whether every game has been stepped.

    `counters` has a row for the games finished. Each share's row has the games taken, and those taken by others.
    """
    observations, rewards, terminated, truncated, scores, endings = step
    count, workers, stepped = len(choices), len(counters) - 1, 0
    size = (count + workers * _AT_ONCE - 1) // (workers * _AT_ONCE) * _AT_ONCE
    stride = len(batch.games.board.neighbours) // batch.games.board.shape[0]
    for turn in range(workers):
        share = (worker + turn) % workers
        end, front = min((share + 1) * size, count), share * size
        while atomic_add(counters[share + 1], _AT_ONCE) < size:
            first, front = front, front + _AT_ONCE
            if turn:  # Others take from the back, so that the same games change hands at every step.
                first = (share + 1) * size - _AT_ONCE - atomic_add(counters[share + 1, 1:], _AT_ONCE)
            if first >= end:
                continue
            if _outgrows_cache(observations):
                zero(observations[first], (min(first + _AT_ONCE, end) - first) * observations.strides[0])
            for i in range(first, min(first + _AT_ONCE, end)):
                _fetch(batch.at(min(i + _AHEAD, end - 1)), stride)
                snake = batch.at(i).snake
                choice = choices[i] if snake.ending == Ending.PLAYING.value else RESTART
                rewards[i] = step_game(batch, i, choice, masks, observations)
                scores[i], endings[i], terminated[i] = snake.score, snake.ending, TERMINATES[snake.ending]
                # As under Gymnasium's TimeLimit, a death on the last step also truncates.
                truncated[i] = TRUNCATES[snake.ending] | (snake.steps >= time_limit)
                stepped += 1
    atomic_finish(counters[0], stepped)
    for _ in range(0 if worker else _PATIENCE):  # noqa: SIM110 (compiled)
        if atomic_finished(counters[0]) == count:
            return True
    return False


class Crew:
    """Steps a stepper's games on `workers` threads, of which the caller's is one. A game that is over begins anew."""

    def __init__(self, stepper: Stepper, workers: int, time_limit: int) -> None:
        require_range("The number of workers", workers, 1, MAX_WORKERS)
        self._stepper, self._time_limit = stepper, int(time_limit) or sys.maxsize
        self._workers = min(int(workers), math.ceil(stepper.count / _AT_ONCE))
        self._zeros = np.zeros((self._workers + 1, _LINE), np.int64)
        self._pool: ThreadPoolExecutor | None = None
        self._calls: list[Future[bool]] = []
        self._kernel: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pool": None, "_calls": [], "_kernel": None}

    def step(self, choices: np.ndarray, into: np.ndarray | None) -> Step:
        """The choices are from `checked_choices`. The observations go `into` that array, or else into a new one."""
        stepper, count = self._stepper, len(choices)
        rows = np.empty((count, stepper.width), stepper.dtype) if into is None else into.reshape(count, -1)
        flags, scores, endings = np.empty(count, bool), np.empty(count, np.int64), np.empty(count, np.uint8)
        step = rows, np.empty(count), flags, flags.copy(), scores, endings
        # A thread that wakes after the step is over must find no games left, so each step has its own counters.
        arguments = stepper.batch, stepper.masks, self._time_limit, choices, step, self._zeros.copy()
        self._kernel = self._kernel or entry_point(_step_share, *arguments, 0)
        try:
            if self._workers == 1:
                self._kernel(*arguments, 0)
            else:
                self._share(arguments)
        except Exception:
            with stepper.sense.blame:
                raise
        if into is None and len(stepper.shape) == 1:
            return step
        return (rows.reshape(count, *stepper.shape) if into is None else into, *step[1:])

    def _share(self, arguments: tuple) -> None:
        self._pool = self._pool or ThreadPoolExecutor(self._workers - 1, thread_name_prefix="snakelab")
        # Calls must not pile up for threads that don't get to run: on a busy machine, or after a fork.
        self._calls = [call for call in self._calls if not (call.running() or call.done())]
        helpers = range(1, self._workers if len(self._calls) < self._workers else 1)
        others = [self._pool.submit(self._kernel, *arguments, worker) for worker in helpers]
        self._calls += others
        finished = False
        try:
            finished = self._kernel(*arguments, 0)
        finally:
            if not finished:
                others = [call for call in others if not call.cancel()]
                wait(others)
        for call in () if finished else others:
            call.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

"""Letting people watch a run as it goes: its pace, and the small snapshot that it leaves in its folder."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from snakelab.errors import InputError
from snakelab.runs.checkpoint import Checkpoint
from snakelab.runs.folder import RunFolder

FLAT_OUT = 2**40
_PACED_SECONDS = 1 / 15
_SNAPSHOT_SECONDS = 0.5


class Pace:
    """How fast training may go. Another thread may change it at any time."""

    def __init__(self, speed: float | None = None) -> None:
        self._changed = threading.Condition()
        self._speed, self._steps, self._stopping = speed, 0, False
        self._held = 0.0

    def clock(self) -> float:
        """Monotonic seconds, less those for which training was held back for someone to watch."""
        return time.monotonic() - self._held

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._held += time.monotonic() - start

    @property
    def flat_out(self) -> bool:
        return self._speed is None

    def set(self, speed: float | None, steps: int = 0) -> None:
        """`speed` is in moves a second: 0 pauses, and None is flat out. `steps` are single moves to allow."""
        with self._changed:
            self._speed, self._steps = speed, self._steps + steps if speed == 0 else 0
            self._changed.notify()

    def stop(self) -> None:
        """Act as Ctrl-C at the next wait. A real one can be swallowed by a library that is loading or compiling."""
        self._stopping = True
        self.set(None)

    def wait(self) -> int:
        """Wait for the next moves' turn, and return how many they are."""
        with self.off_the_clock(), self._changed:
            while self._speed is not None:
                if self._steps:
                    self._steps -= 1
                    return 1
                if self._speed == 0:
                    self._changed.wait(_PACED_SECONDS)  # An endless wait wouldn't notice Ctrl-C.
                    continue
                moves = math.ceil(self._speed * _PACED_SECONDS)
                if not self._changed.wait(moves / self._speed):
                    return moves
        if self._stopping:
            raise KeyboardInterrupt
        return FLAT_OUT


class Live:
    """A trainer waits here for its turn to move, and offers snapshots, of which few are taken when flat out."""

    def __init__(
        self, folder: RunFolder | None = None, pace: Pace | None = None, rest: Callable[[], None] = lambda: None
    ) -> None:
        """`rest` lets the run loop take a checkpoint, if one is due."""
        self._folder, self.pace, self.rest = folder, pace or Pace(), rest
        self._offered: Callable[[], Checkpoint] | None = None
        self._taken_at = -math.inf

    def offer(self, snapshot: Callable[[], Checkpoint]) -> None:
        self._offered = snapshot
        if not self.pace.flat_out or time.monotonic() - self._taken_at >= _SNAPSHOT_SECONDS:
            with nullcontext() if self.pace.flat_out else self.pace.off_the_clock():
                self.take()

    def take(self) -> None:
        """Write the latest offer. Training doesn't depend on it, so it doesn't stop if that fails."""
        if self._folder and self._offered:
            with suppress(InputError):
                self._folder.write_snapshot(self._offered())
        self._offered, self._taken_at = None, time.monotonic()


UNWATCHED = Live()

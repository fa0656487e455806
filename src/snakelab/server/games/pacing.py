"""When a table's games move, and by how many moves at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

FASTEST_FOR_A_PERSON = 30
_FRAME_SECONDS = 1 / 30
_WORK_SECONDS = 0.008  # for the moves of one frame
_FIRST_LOOK_SECONDS = 0.3


class Pacing:
    def __init__(self) -> None:
        self.speed: float | None = 9  # moves a second; None is flat out
        self._due = 0.0
        self._stride = 1  # moves in a frame, as many as have lately fitted in _WORK_SECONDS

    @property
    def wait(self) -> float:
        return max(self._due - time.monotonic(), 0)

    @property
    def _speed_for_a_person(self) -> float:
        return min(self.speed or FASTEST_FOR_A_PERSON, FASTEST_FOR_A_PERSON)

    def set_speed(self, speed: float | None) -> None:
        self.speed, self._due = speed, min(self._due, time.monotonic() + _FRAME_SECONDS)

    def after_scene(self) -> None:
        self._due, self._stride = time.monotonic() + _FIRST_LOOK_SECONDS, 1

    def after_key(self) -> None:
        self._due = time.monotonic() + 1 / self._speed_for_a_person

    @contextmanager
    def frame(self, person: bool) -> Iterator[int]:
        """Around the work of one frame, whose number of moves it gives."""
        speed = self._speed_for_a_person if person else self.speed
        count = self._stride if speed is None else min(max(round(speed * _FRAME_SECONDS), 1), self._stride)
        interval = _FRAME_SECONDS if speed is None else max(count / speed, _FRAME_SECONDS / 2)
        start = time.monotonic()
        self._due = max(self._due + interval, start + interval / 2)
        yield count
        self._stride = max(min(2 * count, int(count * _WORK_SECONDS / (time.monotonic() - start + 1e-9))), 1)

"""The limits that keep the lab quick for all its visitors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from snakelab.errors import InputError
from snakelab.game import Board

MAX_CELLS, MAX_DIMENSIONS = 2**20, 12
MAX_CELLS_IN_PLAY = 12 * 2**20  # in all the lab's games together


class CellBudget:
    """Shares out MAX_CELLS_IN_PLAY."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: dict[object, int] = {}

    def take(self, taker: object, cells: int) -> None:
        with self._lock:
            others = {key: count for key, count in self._taken.items() if key is not taker}
            if cells + sum(others.values()) > MAX_CELLS_IN_PLAY:
                raise InputError(f"The lab's games have reached the limit of {MAX_CELLS_IN_PLAY:,} cells together.")
            self._taken = others | ({taker: cells} if cells else {})


class OneAtATime:
    """For long work. Others are refused, since waiting would hold the threads that games tick on."""

    def __init__(self, refusal: str) -> None:
        self._lock, self._refusal = threading.Lock(), refusal

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise InputError(self._refusal)
        try:
            yield
        finally:
            self._lock.release()


def require_lab_size(board: Board) -> None:
    if board.size > MAX_CELLS or board.dimensions > MAX_DIMENSIONS:
        raise InputError(
            f"{board.name} is past the lab's limit of {MAX_CELLS:,} cells and {MAX_DIMENSIONS} dimensions."
        )

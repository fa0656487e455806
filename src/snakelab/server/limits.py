"""The limits that keep the lab quick for all its visitors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from snakelab.errors import BoardSizeError, InputError, SettingError
from snakelab.game import Board, World

MAX_CELLS, MAX_DIMENSIONS = 2**20, 12
MAX_CELLS_IN_PLAY = 12 * 2**20  # in all the lab's games together
OWNERS_CELLS = 4 * MAX_CELLS  # of those, so that no guests leave the owner without room for a race
_PAST_THE_LIMIT = f"is past the lab's limit of {MAX_CELLS:,} cells and {MAX_DIMENSIONS} dimensions."


class CellBudget:
    """Shares out MAX_CELLS_IN_PLAY."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: dict[object, tuple[int, bool]] = {}

    def take(self, taker: object, cells: int, guest: bool) -> None:
        with self._lock:
            taken = self._taken | {taker: (cells, guest)}
            if cells > self._taken.get(taker, (0,))[0]:
                _require_room("The lab's", sum(count for count, _ in taken.values()), MAX_CELLS_IN_PLAY)
                guests = sum(count for count, by_guest in taken.values() if by_guest)
                _require_room("The guests'", guests, MAX_CELLS_IN_PLAY - OWNERS_CELLS)
            self._taken = {key: share for key, share in taken.items() if share[0]}


def _require_room(whose: str, cells: int, limit: int) -> None:
    if cells > limit:
        raise InputError(f"{whose} games have reached the limit of {limit:,} cells together. Try a smaller board.")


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
        raise SettingError(text := f"{board.name} {_PAST_THE_LIMIT}", "board.shape", InputError(text))


@contextmanager
def lab_sized() -> Iterator[None]:
    """Around reading a board. The engine's limit is wider, and naming it would invite a second refusal."""
    try:
        yield
    except SettingError as error:
        if isinstance(error.cause, BoardSizeError):
            raise SettingError(text := f"That {_PAST_THE_LIMIT}", error.key, InputError(text)) from error
        raise


def lab_board(name: str, wrap: bool = False) -> Board:
    with lab_sized():
        board = World().but(board=name, wrap=wrap).board
    require_lab_size(board)
    return board

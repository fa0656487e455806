"""The arrays that change as games are played. Nothing else lists them."""

from typing import Any, NamedTuple

import numpy as np

from snakelab.game.board import Board
from snakelab.game.position import NONE, SNAKE, SOLID, Position
from snakelab.game.streams import branch
from snakelab.jit import compiled, inlined, scratch

SAME_FOOD = 0
"""In place of a copy's number: it meets the food that its original would."""
_COPIES = 1000  # the stream under a game's key from which its copies get theirs
_FEW = 8  # Copying a segment takes about as long as copying this many cells in a row.


@compiled
class State(NamedTuple):
    """Row i of each array belongs to game i; see `Position`."""

    snakes: np.ndarray
    rings: np.ndarray
    slots: np.ndarray
    free: np.ndarray
    keys: np.ndarray  # each game's random stream, which a Position doesn't show

    def snake(self, i: int) -> Any:
        """Its Snake. From Python, `snake["head"]` is far quicker than `snake.head`."""
        return self.snakes[i, 0]

    def copy_from(self, j: int, source: "State", i: int, number: int) -> None:
        """Make game j copy `number` of game i."""
        key = source.keys[i] if number == SAME_FOOD else branch(branch(source.keys[i], _COPIES), number)
        self.take(j, source.snakes[i], source.rings[i], source.slots[i], source.free[i], key)

    def copy_position(self, j: int, game: Position, key: int) -> None:
        """Make game j, which `new_state` made, a copy whose food to come is drawn from `key`."""
        old, new, last = self.snake(j), game.snake, len(game.ring) - 1
        if old.listed != NONE or new.listed != NONE or _FEW * (old.length + new.length) > len(game.slots):
            self.take(j, game.record, game.ring, game.slots, game.free, key)
            return
        for age in range(old.length):
            self.slots[j, self.rings[j, (old.front - age) & last]] = NONE
        for age in range(new.length):
            place = (new.front - age) & last
            self.rings[j, place], self.slots[j, game.ring[place]] = game.ring[place], place
        self.take_counts(j, game.record, key)

    def take(self, j: int, record: np.ndarray, ring: np.ndarray, slots: np.ndarray, free: np.ndarray, key: int) -> None:
        self.take_counts(j, record, key)
        _copy_row(ring, self.rings[j])
        _copy_row(slots, self.slots[j])
        _copy_row(free, self.free[j])

    def take_counts(self, j: int, record: np.ndarray, key: int) -> None:
        """The clock of game j jumps, so that senses and solvers drop what they remember."""
        clock = self.snake(j).clock + 2
        self.snakes[j, 0] = record[0]
        self.snake(j).clock = clock
        self.keys[j] = key

    def column(self, name: str) -> np.ndarray:
        """For Python: a view of one field of every game's Snake."""
        return self.snakes[name][:, 0]

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        """For Python: views of all the arrays, as a checkpoint stores them."""
        arrays = self._replace(snakes=self.snakes.view(np.int64))._asdict()
        return {f"{prefix}.{name}": array for name, array in arrays.items()}


@inlined
def _copy_row(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(len(source)):
        target[index] = source[index]


def new_state(board: Board, count: int) -> State:
    slots = scratch((count, board.size + 1), np.int32)
    slots[:] = NONE
    slots[:, [*board.obstacles, board.size]] = SOLID
    rings = scratch((count, 1 << (board.cells - 1).bit_length()), np.int32)
    free = scratch((count, board.cells // 4 + 1), np.int32)
    return State(scratch((count, 1), SNAKE), rings, slots, free, scratch(count, np.int64))


def room_for_copy(state: State) -> State:
    """Unfilled arrays for one game of the same board."""
    return State._make([np.empty_like(array[:1]) for array in state])

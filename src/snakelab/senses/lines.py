"""Looking along the eight rays from the head in constant time, for the senses that do.

The board is laid out four times as a string of bits, once for each direction of line, so that every ray is a
run of adjacent bits. The bits of the body are kept up move by move, and finding the nearest body on a ray
is one bit scan. On a wrapping board each line is stored twice over, so a ray is a single run there too.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, Board, Position
from snakelab.jit import compiled, inlined
from snakelab.jit.intrinsics import leading_zeros, trailing_zeros

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1))  # Ray r runs ahead along line r, and ray r + 4 back along it.
_CLOCK = 0  # the word of the memory that says which position its bits show


class Sighting(NamedTuple):
    """Steps from the head to the nearest of each thing on a ray, or 0 for none."""

    wall: int
    body: int
    food: int


@compiled
class Lines(NamedTuple):
    bits: np.ndarray  # [cell, line] the cell's bit in the memory
    reach: np.ndarray  # [cell, ray] the cells that the ray passes over
    periods: np.ndarray  # [line] the distance between a cell's two bits; 0 with walls
    endless: np.ndarray  # [line] the reach of a ray that meets no wall; NONE with walls
    words: int

    def follow(self, game: Position, memory: np.ndarray) -> None:
        """Bring the memory up to date with the body."""
        snake = game.snake
        if memory[_CLOCK] == snake.clock - 1:
            if snake.vacated != NONE:
                self.flip(memory, snake.vacated)
            self.flip(memory, snake.head)
        elif memory[_CLOCK] != snake.clock:
            for word in range(self.words):
                memory[word] = 0
            for age in range(snake.length):
                self.flip(memory, game.segment(age))
        memory[_CLOCK] = snake.clock

    def flip(self, memory: np.ndarray, cell: int) -> None:
        for line in range(4):
            bit = self.bits[cell, line]
            memory[bit >> 6] ^= 1 << (bit & 63)
        if self.periods[0]:
            for line in range(4):
                bit = self.bits[cell, line] + self.periods[line]
                memory[bit >> 6] ^= 1 << (bit & 63)

    def look(self, memory: np.ndarray, head: int, food: int, line: int) -> tuple[Sighting, Sighting]:
        """What lies on ray `line`, and on the ray opposite."""
        start, period = self.bits[head, line], self.periods[line]
        ahead, behind = self.reach[head, line], self.reach[head, line + 4]
        to_food = self.bits[food, line] - start
        return (
            _sighting(ahead, self.endless[line], _scan_up(memory, start, ahead), to_food, period),
            _sighting(behind, self.endless[line], _scan_down(memory, start + period, behind), -to_food, period),
        )


@inlined
def _scan_up(memory: np.ndarray, start: int, reach: int) -> int:
    """The distance to the nearest set bit above `start`; more than `reach` if there is none within it."""
    word = start >> 6
    found = memory[word] & (-2 << (start & 63))
    for _ in range(word, (start + reach) >> 6):
        if found:
            break
        word += 1
        found = memory[word]
    return (word << 6) + trailing_zeros(found) - start


@inlined
def _scan_down(memory: np.ndarray, start: int, reach: int) -> int:
    word = start >> 6
    found = memory[word] & ((1 << (start & 63)) - 1)
    for _ in range((start - reach) >> 6, word):
        if found:
            break
        word -= 1
        found = memory[word]
    return start - ((word << 6) + 63 - leading_zeros(found))


@inlined
def _sighting(reach: int, endless: int, body: int, food: int, period: int) -> Sighting:
    food += period * (food < 0)
    return Sighting(
        wall=(reach + 1) * (reach != endless), body=body * (body <= reach), food=food * ((food > 0) & (food <= reach))
    )


@lru_cache(maxsize=4)
def lines_of(board: Board) -> Lines:
    rows, columns = board.shape
    is_open = np.zeros(board.size, bool)
    is_open[board.graph.open_cells] = True
    bits, reach = np.empty((board.size, 4), np.int32), np.empty((board.size, 8), np.int32)
    periods, endless, words = [], [], _CLOCK + 1
    for line, (down, right) in enumerate(_STEPS):
        # Lines are followed round the edges even where there are walls: `reach` then stops a ray at the edge.
        length = math.lcm(rows if down else 1, columns if right else 1)
        first, along = np.arange(board.size // length)[:, None], np.arange(length)
        row = ((rows - 1 if down < 0 else 0 if down else first) + down * along) % rows
        column = ((first if down else 0) + right * along) % columns
        cells = row * columns + column

        stride = math.ceil(length * (2 if board.wrap else 1) / 64)
        bits[cells, line] = 64 * (words + stride * first) + along
        words += stride * len(cells)
        periods.append(length if board.wrap else 0)
        endless.append(min(length, max(board.shape)) - 1 if board.wrap else NONE)

        for ray, sign in ((line, 1), (line + 4, -1)):
            next_row, next_column = row + sign * down, column + sign * right
            passes = is_open[next_row % rows * columns + next_column % columns]
            if not board.wrap:
                passes &= (next_row % rows == next_row) & (next_column % columns == next_column)
            run = _runs(passes[:, ::sign])[:, ::sign]
            reach[cells, ray] = run.clip(max=endless[-1]) if board.wrap else run
    return Lines(bits, reach, np.array(periods), np.array(endless), words)


def cells_of_rays(board: Board, head: int) -> list[list[int]]:
    steps = np.array([*_STEPS, *np.negative(_STEPS)])
    paths = (
        np.arange(1, reach + 1)[:, None] * step + board.coordinates(head)
        for step, reach in zip(steps, lines_of(board).reach[head], strict=True)
    )
    return [np.ravel_multi_index(tuple(path.T), board.shape, mode="wrap").tolist() for path in paths]


def _runs(passes: np.ndarray) -> np.ndarray:
    """For each place in each circular row, how many True values in a row start there."""
    length = passes.shape[1]
    places = np.arange(2 * length, dtype=np.int32)
    stops = np.where(np.tile(passes, 2), np.int32(2 * length), places)
    return (np.minimum.accumulate(stops[:, ::-1], axis=1)[:, ::-1] - places)[:, :length]

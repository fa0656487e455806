"""What lies around a cell at some later time, as the search for a route sees it.

Times count in moves from the present. The body at a later time is whatever was entered from time `oldest` on.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.paths import LONG_AGO
from snakelab.agents.solving.tour import CORNER, twin_of_corner
from snakelab.game import NONE, WALL, Board, streets
from snakelab.jit import by_address, compiled, inlined, read_only, scratch

_SIDES = 0b01010101  # of the eight cells around a cell


@inlined
def second_least(times: np.ndarray, sides: np.ndarray, cell: int) -> int:
    """Of the times of a cell's neighbours. To pass through it takes two of them."""
    first = second = -LONG_AGO
    for action in range(sides.shape[1]):
        time = times[sides[cell, action]]
        second = min(second, max(first, time))
        first = min(first, time)
    return second


@compiled
@by_address
class Surroundings(NamedTuple):
    """So that no loop tests for walls, its tables lead to three extra entries of `entered` in their place.

    The first is when the snake last touched a wall: a wall encloses nothing until then. The second is never filled,
    and the third always.
    """

    entered: np.ndarray  # [cell + 3] when the head last entered it
    sides: np.ndarray  # [cell, action] its neighbour
    ring: np.ndarray  # [cell, 8] its sides and corners in turn; empty above 2-D
    rays: np.ndarray  # [cell, action, 4] the next three cells that way, and a diagonal neighbour
    walls: np.ndarray  # [2, cell] how many of its sides are walls, and how many of its corners
    by_wall: np.ndarray  # [cell] in 2-D, whether any is
    streets: np.ndarray  # [cell, action] the move obeys the one-way streets
    twin: int  # of the corner, on a board where that is to stay the spare; otherwise NONE

    def healing(self, cell: int, oldest: int) -> int:
        """The least `oldest`, from the one given, at which filling a cell doesn't part the free cells around it."""
        while self.ring.shape[1]:
            free = 0
            for index in range(8):
                free |= (self.entered[self.ring[cell, index]] < oldest) << index
            free |= free << 8
            last_of_arc = free & ~((free >> 1) & (free >> 2)) & _SIDES
            if last_of_arc & (last_of_arc - 1) == 0:
                break
            soonest = -LONG_AGO
            for index in range(8):
                time = self.entered[self.ring[cell, index]]
                soonest = time if oldest <= time < soonest else soonest
            oldest = soonest + 1
        return oldest

    def dead_ends(self, head: int, goal: int, oldest: int) -> tuple[int, int, int]:
        """A free cell beside the head with one other way out must be entered now, or wait for the tail to open another.

        Returns the one that would wait longest, the least `oldest` if that is entered, and the least if it isn't.
        """
        sides, entered, needy, sooner, later = self.sides, self.entered, NONE, oldest, oldest
        for action in range(sides.shape[1]):
            cell = sides[head, action]
            if entered[cell] < oldest and cell != goal and cell != needy and (cell != CORNER or self.twin == NONE):
                second = second_least(entered, sides, np.int64(cell))
                if second > later:
                    needy, sooner, later = cell, later, second
                else:
                    sooner = max(sooner, second)
        return needy, sooner, later


def _lanes(board: Board) -> np.ndarray:
    """The board's one-way streets, except that along an odd side the first line runs the same way as the second.

    The rest is then an even board, from which a snake can dip into that line.
    """
    shifted = (board.graph.coordinates - board.graph.shape % 2).clip(min=0)
    return streets(board)[np.ravel_multi_index(tuple(shifted.T), board.shape)]


@lru_cache(maxsize=4)
def _tables(board: Board, twin: int) -> Surroundings:
    size, beside, actions, flat = board.size, board.graph.neighbours, np.arange(board.actions), board.dimensions == 2
    touched, never, always = range(size, size + 3)

    def onward(cells: np.ndarray, ways: np.ndarray) -> np.ndarray:
        return np.where(cells == WALL, WALL, beside[cells, ways])

    def table(cells: np.ndarray, wall: int | np.ndarray) -> np.ndarray:
        return np.where(cells == WALL, wall, cells).astype(np.int32, copy=False)

    second, corners = onward(beside, actions), onward(beside, np.roll(actions, -1))
    rays = np.stack([beside, second, onward(second, actions), corners], axis=2)
    rays[beside == WALL, 1:3] = never
    rays[..., 3] = corners if flat else never
    ring = np.stack([beside, corners], axis=2).reshape(size, -1)[:, : 8 * flat]
    if twin != NONE:
        ring[ring == CORNER] = rays[rays == CORNER] = WALL
    walls = np.array([(beside == WALL).sum(axis=1), (corners == WALL).sum(axis=1) * flat], np.float32)
    rays = table(rays, np.array([never, touched, touched, never], np.int32))
    by_wall = (ring == WALL).any(axis=1)
    tables = table(beside, always), table(ring, touched), rays, walls, by_wall, _lanes(board)
    return Surroundings._make((np.empty(0, np.int32), *map(read_only, tables), twin))


def new_surroundings(board: Board, gaps: bool) -> Surroundings:
    """On a plane without gaps the corner stays the spare, and is taken for a wall. All games share the tables."""
    entered = scratch(board.size + 3, np.int32)
    entered[-2:] = LONG_AGO, -LONG_AGO
    return _tables(board, twin_of_corner(board) if board.dimensions == 2 and not gaps else NONE)._replace(
        entered=entered
    )

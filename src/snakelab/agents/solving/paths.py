"""A tree of paths from the head, handed out cheapest first, with one path at a time laid on the board."""

from typing import NamedTuple

import numpy as np

from snakelab.game import NONE
from snakelab.jit import by_address, compiled, record_dtype, scratch

LONG_AGO = -(2**30)
ROOT = 0
_RANKS_PER_CELL, _MOST_RANKS = 32, 2**18
_STEPS_PER_CELL, _MOST_STEPS = 256, 2**19


class Step:
    """The last move of a path. Times count in moves from the present."""

    cell: int
    action: int
    parent: int  # the step before
    time: int
    due: int  # the first time at which the food may be eaten, since free cells are cut off until then
    cost: int  # of the whole path
    wall_time: int  # when the snake last touched a wall
    covers: int  # when its cell was entered before
    behind: int  # the next step in its bucket


class Counts:
    steps: int
    waiting: int
    rank: int  # the lowest that a waiting step can have
    laid: int  # the step whose path is on the board


@compiled
@by_address
class Paths(NamedTuple):
    steps: np.ndarray  # [n] Steps
    buckets: np.ndarray  # [rank] the newest waiting step of that rank
    pending: np.ndarray  # [n] steps still to be laid
    counts: np.ndarray  # [1] Counts

    def prune(self) -> None:
        """Leave only the root, waiting."""
        counts, buckets = self.counts[0], self.buckets
        for rank in range(len(buckets)):
            buckets[rank] = NONE
        buckets[0], self.steps[ROOT].behind = ROOT, NONE
        counts.steps, counts.waiting, counts.rank, counts.laid = 1, 1, 0, ROOT

    def offer(self, rank: int) -> Step:
        """Add a step, which the caller fills in."""
        counts = self.counts[0]
        step, rank = self.steps[counts.steps], max(min(rank, len(self.buckets) - 1), 0)
        step.behind, self.buckets[rank], counts.rank = self.buckets[rank], counts.steps, min(rank, counts.rank)
        counts.steps += 1
        counts.waiting += 1
        return step

    def cheapest(self, children: int) -> int:
        """Take the waiting step of the lowest rank, or NONE if there is none, or no room for its children."""
        counts = self.counts[0]
        if counts.waiting == 0 or counts.steps + children > len(self.steps):
            return NONE
        rank = counts.rank
        while self.buckets[rank] == NONE:
            rank += 1
        number = self.buckets[rank]
        self.buckets[rank], counts.rank = self.steps[number].behind, rank
        counts.waiting -= 1
        return number

    def lay(self, number: int, entered: np.ndarray) -> None:
        """In the times at which cells were entered, replace the path that is laid by this one, where they differ."""
        counts, steps = self.counts[0], self.steps
        old, new, pending = counts.laid, number, 0
        while old != new:
            if old > new:
                entered[steps[old].cell] = steps[old].covers
                old = steps[old].parent
            else:
                self.pending[pending] = new
                pending += 1
                new = steps[new].parent
        for index in range(pending):
            step = steps[self.pending[index]]
            entered[step.cell] = step.time
        counts.laid = number


def new_paths(size: int) -> Paths:
    steps = scratch(min(_STEPS_PER_CELL * size, _MOST_STEPS), record_dtype(Step, np.int32))
    buckets = scratch(min(_RANKS_PER_CELL * size, _MOST_RANKS), np.int32)
    return Paths(steps, buckets, scratch(size, np.int32), scratch(1, record_dtype(Counts)))

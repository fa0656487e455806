"""A tree of paths from the head, handed out cheapest first, with one path at a time laid on the board."""

from typing import NamedTuple

import numpy as np

from snakelab.game import NONE
from snakelab.jit import compiled, record_dtype, scratch

LONG_AGO = -(2**30)
ROOT = 0
_BUCKETS = 1024
_STEPS_PER_CELL, _MOST_STEPS = 64, 2**19


class Step:
    """The last move of a path. Times count in moves from the present."""

    place: int
    action: int
    parent: int  # the step before
    time: int
    cost: int  # of the whole path
    wall_time: int  # when the snake last touched a wall
    covers: int  # when its place was entered before
    behind: int  # the next step in its bucket


class Counts:
    steps: int
    waiting: int
    rank: int  # the lowest that a waiting step can have
    laid: int  # the step whose path is on the board


@compiled
class Paths(NamedTuple):
    entered: np.ndarray  # [place] when the head last entered it, along the body and the path that is laid
    steps: np.ndarray  # [n] Steps
    buckets: np.ndarray  # [rank % _BUCKETS] the newest waiting step of that rank
    pending: np.ndarray  # [n] steps still to be laid
    counts: np.ndarray  # [1] Counts

    def prune(self) -> None:
        """Leave only the root, waiting."""
        counts = self.counts[0]
        self.lay(ROOT)
        for bucket in range(_BUCKETS):
            self.buckets[bucket] = NONE
        counts.steps = counts.waiting = 0
        self.offer(0)

    def fresh(self) -> Step:
        """The step that `offer` adds."""
        return self.steps[self.counts[0].steps]

    def offer(self, rank: int) -> None:
        counts = self.counts[0]
        if counts.waiting == 0:
            counts.rank = max(rank - _BUCKETS // 2, 0)
        bucket = min(max(rank, counts.rank), counts.rank + _BUCKETS - 1) % _BUCKETS
        self.fresh().behind, self.buckets[bucket] = self.buckets[bucket], counts.steps
        counts.steps += 1
        counts.waiting += 1

    def cheapest(self, children: int) -> int:
        """Take the waiting step of the lowest rank, or NONE if there is none, or no room for its children."""
        counts = self.counts[0]
        if counts.waiting == 0 or counts.steps + children > len(self.steps):
            return NONE
        while self.buckets[counts.rank % _BUCKETS] == NONE:
            counts.rank += 1
        number = self.buckets[counts.rank % _BUCKETS]
        self.buckets[counts.rank % _BUCKETS] = self.steps[number].behind
        counts.waiting -= 1
        return number

    def lay(self, number: int) -> None:
        """Take up the path that is laid as far as it differs from this one, and lay the rest."""
        counts, steps = self.counts[0], self.steps
        old, new, pending = counts.laid, number, 0
        while old != new:
            if steps[old].time >= steps[new].time:
                self.entered[steps[old].place] = steps[old].covers
                old = steps[old].parent
            else:
                self.pending[pending] = new
                pending += 1
                new = steps[new].parent
        for index in range(pending):
            step = steps[self.pending[index]]
            self.entered[step.place] = step.time
        counts.laid = number

    def earlier(self, number: int, moves: int) -> int:
        for _ in range(moves):
            number = self.steps[number].parent
        return number


def new_paths(size: int) -> Paths:
    entered, pending = scratch((2, size), np.int32)
    steps = scratch(min(_STEPS_PER_CELL * size, _MOST_STEPS), record_dtype(Step, np.int32))
    return Paths(entered, steps, scratch(_BUCKETS, np.int32), pending, scratch(1, record_dtype(Counts)))

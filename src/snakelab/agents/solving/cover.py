"""Finding a Hamiltonian cycle that holds a given body, by mending one that held another.

First every cell is given a next cell and a previous one. That is a bipartite matching, and it covers the board
with loops. Then loops that run side by side across a 2×2 face are joined, until one is left.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.tour import has_spare
from snakelab.game import NONE, NOWHERE, WALL, Board, Search, new_search
from snakelab.jit import by_address, compiled, inlined, outlined, read_only, scratch

_MAIN, _SPARE = 1, -1  # the labels of the loop that holds the body, and of the cell that is left out


@inlined
def adjoins(neighbours: np.ndarray, cell: int, other: int) -> bool:
    found = False
    for action in range(neighbours.shape[1]):
        found |= neighbours[cell, action] == other
    return found


@compiled
class _Rematching(NamedTuple):
    """Terrain for an augmenting path of the matching, which may not break a link that is held."""

    before: np.ndarray
    held: np.ndarray

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return self.before[cell] == NONE or not self.held[self.before[cell]]

    def is_goal(self, cell: int) -> bool:
        return self.before[cell] == NONE


@compiled
@by_address
class Cover(NamedTuple):
    ways: np.ndarray  # [tier, cell, action] neighbours; the last tier has all, and any first one those preferred
    cells: np.ndarray  # [n] the open cells
    has_spare: bool
    kicks: int  # how often it may change the matching where loops are left that no face joins
    after: np.ndarray  # [cell] the next one, or NONE
    before: np.ndarray  # [cell + 1] the previous one; augmenting paths start from the extra entry
    held: np.ndarray  # [cell] its link to the next one is fixed, as those of the body are
    labels: np.ndarray  # [cell] its loop
    search: Search

    @outlined
    def mend(self, cycle: np.ndarray, body: np.ndarray, first: int, end: int, gaps: bool) -> bool:
        """Make `after` a cycle through `body[first:end]`, which is listed from the head back, or say that it failed.

        `cycle` gives the next cells to start from. It may lack some, and isn't changed. With `gaps`, the new cycle
        may pass through free cells between one segment and the next.
        """
        after, before, held, ways = self.after, self.before, self.held, self.ways
        for cell in range(len(cycle)):
            after[cell], before[cell], held[cell] = NONE, NONE, False
        for age in range(first + 1, end):
            after[body[age]], before[body[age - 1]], held[body[age]] = body[age - 1], body[age], True
        for cell in range(len(cycle)):
            ahead = cycle[cell]
            if not held[cell] and ahead != NONE and before[ahead] == NONE:
                for action in range(ways.shape[2]):
                    if ways[0, cell, action] == ahead:
                        after[cell], before[ahead] = ahead, cell

        # The head is first and the corner last, so that the cell left over is free, and is the corner if it can be.
        spare, cell, index = NONE, body[first], len(self.cells)
        while True:
            if after[cell] == NONE and not self.rematch(cell):
                if not self.has_spare or spare != NONE or cell == body[first]:
                    return False
                spare, cell = cell, before[cell]
                after[spare], before[spare], held[spare] = spare, spare, True
                if cell != NONE:
                    after[cell] = NONE
                    continue
            if index == 0:
                break
            index -= 1
            cell = self.cells[index]
        kicks, across = self.kicks, False
        while not self.unite(body[first], across):  # Gaps come last, as a kick could undo the order of a body with one.
            kicks -= 1
            if across or kicks < 0 or not self.kick():
                if across or not gaps:
                    return False
                across = True
        if spare == NONE:
            return True
        after[spare] = NONE
        neighbours, has_twin = ways[len(ways) - 1], end - first + 1 == len(cycle)  # The last food needs none.
        for action in range(ways.shape[2]):
            cell = neighbours[spare, action]
            has_twin |= cell != WALL and adjoins(neighbours, spare, np.int64(after[after[cell]]))
        return has_twin

    def rematch(self, cell: int) -> bool:
        """Find a next cell for one that has none."""
        start, before = len(self.after), self.before
        before[start] = cell
        for tier in range(len(self.ways)):
            taken = self.search.run(self.ways[tier], start, _Rematching(before, self.held), before)
            if taken != NOWHERE:
                while taken != start:
                    given_up = self.search.source[taken]
                    self.after[before[given_up]], before[taken] = taken, before[given_up]
                    taken = given_up
                return True
        return False

    def kick(self) -> bool:
        """Link a loop that holds no body to another, hold that link, and mend the matching around it."""
        after, before, held, labels, loop = self.after, self.before, self.held, self.labels, NONE
        for cell in range(len(after)):
            loop = labels[cell] if loop == NONE and labels[cell] > _MAIN else loop
            for action in range(self.ways.shape[2] if labels[cell] == loop > _MAIN and not held[cell] else 0):
                other = self.ways[len(self.ways) - 1, cell, action]
                if other != WALL and labels[other] != loop and not held[before[other]]:
                    ahead, rival = after[cell], before[other]
                    after[cell], before[other], before[ahead], held[cell] = other, cell, NONE, True
                    if self.rematch(rival):
                        return True
                    after[cell], before[other], before[ahead], held[cell] = ahead, rival, cell, False
        return False

    def unite(self, head: int, gaps: bool) -> bool:
        """Join the loops: by preferred ways while that helps, then by any, and last of all across the body."""
        cells, labels, loops = self.cells, self.labels, 0
        for cell in range(len(labels)):
            labels[cell] = _SPARE if self.after[cell] == cell else 0
        for index in range(len(cells) + 1):
            cell = cells[index - 1] if index else head
            loops += labels[cell] == 0
            while labels[cell] == 0:
                labels[cell] = loops
                cell = self.after[cell]
        effort = 0
        while loops > 1 and effort < len(self.ways) + gaps:
            at_first = loops
            for index in range(len(cells)):
                if labels[cells[index]] > _MAIN and self.join(effort, cells[index]):
                    loops -= 1
            effort += loops == at_first
        return loops == 1

    def join(self, effort: int, cell: int) -> bool:
        """Splice the loop of `cell`, which holds no body, into any other that runs beside its next link."""
        after, before, labels, last = self.after, self.before, self.labels, len(self.ways) - 1
        ahead, tier = after[cell], effort if effort < last else last
        for action in range(self.ways.shape[2]):
            beside, opposite = self.ways[tier, cell, action], self.ways[last, ahead, action]
            if beside == WALL or opposite == WALL or labels[beside] == labels[cell]:
                continue
            reverse = after[opposite] != beside
            if reverse:
                if tier < last or after[beside] != opposite:
                    continue
                beside, opposite = opposite, beside
            if self.held[opposite] and effort <= last:
                continue
            each = cell
            while labels[each] != labels[beside]:
                labels[each], onward = labels[beside], after[each]
                if reverse:
                    after[each], before[each] = before[each], onward
                each = onward
            if reverse:
                cell, ahead = ahead, cell
            after[cell], before[beside], after[opposite], before[ahead] = beside, cell, ahead, opposite
            return True
        return False


def new_cover(board: Board, preferred: np.ndarray | None, kicks: int) -> Cover:
    """`preferred` says for each cell and action whether links should go that way where they can."""
    neighbours, size = board.graph.neighbours, board.size
    ways = neighbours[None] if preferred is None else np.stack([np.where(preferred, neighbours, WALL), neighbours])
    after, before, labels = scratch(size, np.int32), scratch(size + 1, np.int32), scratch(size, np.int32)
    held, search = scratch(size, np.bool_), new_search(size + 1)
    return Cover(read_only(ways), board.graph.open_cells, has_spare(board), kicks, after, before, held, labels, search)

"""Finding a Hamiltonian cycle that holds a given body, by mending one that held another.

First every place is given a next place and a previous one. That is a bipartite matching, and it covers the board
with cycles. Then cycles that run side by side across a 2×2 face are joined, until one is left.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.tour import TourGraph
from snakelab.game import NONE, NOWHERE, WALL, Search, new_search
from snakelab.jit import compiled, read_only, scratch

_MAIN = 1  # the label of the cycle that holds the body


@compiled
class _Rematching(NamedTuple):
    """Terrain for an augmenting path of the matching, which may not break a link of the body."""

    before: np.ndarray
    held: np.ndarray

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return self.before[cell] == NONE or not self.held[self.before[cell]]

    def is_goal(self, cell: int) -> bool:
        return self.before[cell] == NONE


@compiled
class Cover(NamedTuple):
    graph: TourGraph
    ways: np.ndarray  # [tier, place, action] neighbours; the last tier has all, and any first one those preferred
    after: np.ndarray  # [place] the next place, or NONE
    before: np.ndarray  # [place + 1] the previous one; augmenting paths start from the extra entry
    held: np.ndarray  # [place] its link to the next place is part of the body
    labels: np.ndarray  # [place] its cycle
    search: Search

    def mend(self, cycle: np.ndarray, body: np.ndarray) -> bool:
        """Make `after` a Hamiltonian cycle through `body`, which is listed from the head back, or say that it failed.

        `cycle` gives the next places to start from. It may have gaps, and isn't changed.
        """
        twin, gates = self.graph.twin, self.graph.gates
        for turn in range(max(len(gates), 1)):
            self.start_from(cycle)
            laid = True
            for index in range(1, len(body)):
                laid = laid and body[index] != body[0] and self.hold(body[index], body[index - 1])
            if laid and len(gates):  # Left to itself, the twin would pair off with one gate, never to be joined.
                way_in = turn ^ (cycle[gates[1]] == twin)
                laid = self.hold(gates[way_in], twin) and self.hold(twin, gates[1 - way_in])
            for place in self.graph.places:
                laid = laid and (self.after[place] != NONE or self.rematch(place))
            if laid and self.unite(body[0]):
                return True
        return False

    def hold(self, place: int, ahead: int) -> bool:
        """Fix a link, unless it clashes with one that is fixed already."""
        rival = self.before[ahead]
        if self.held[place] or (rival != NONE and self.held[rival]):
            return rival == place
        if self.after[place] != NONE:
            self.before[self.after[place]] = NONE
        if rival != NONE:
            self.after[rival] = NONE
        self.link(place, ahead)
        self.held[place] = True
        return self.adjoins(len(self.ways) - 1, place, ahead)

    def start_from(self, cycle: np.ndarray) -> None:
        for place in range(len(cycle)):
            self.after[place] = self.before[place] = NONE
            self.held[place] = False
            self.labels[place] = 0
        for place in range(len(cycle)):
            if cycle[place] != NONE and (len(self.ways) == 1 or self.adjoins(0, place, cycle[place])):
                self.link(place, cycle[place])

    def adjoins(self, tier: int, place: int, other: int) -> bool:
        found = False
        for action in range(self.ways.shape[2]):
            found |= self.ways[tier, place, action] == other
        return found

    def link(self, place: int, ahead: int) -> None:
        self.after[place] = ahead
        self.before[ahead] = place

    def rematch(self, place: int) -> bool:
        """Find a next place for one that has none."""
        start = len(self.after)
        self.before[start] = place
        for tier in range(len(self.ways)):
            taken = self.search.run(self.ways[tier], start, _Rematching(self.before, self.held), self.before)
            if taken != NOWHERE:
                while taken != start:
                    given_up = self.search.source[taken]
                    self.link(self.before[given_up], taken)
                    taken = given_up
                return True
        return False

    def label(self, start: int, label: int) -> None:
        place = start
        while self.labels[place] != label:
            self.labels[place] = label
            place = self.after[place]

    def unite(self, head: int) -> bool:
        places, cycles = self.graph.places, _MAIN
        self.label(head, _MAIN)
        for place in places:
            if self.labels[place] == 0:
                cycles += 1
                self.label(place, cycles)
        tier = 0
        while cycles > 1 and tier < len(self.ways):
            at_first = cycles
            for place in places:
                if self.labels[place] != _MAIN and self.join(tier, place):
                    cycles -= 1
            tier += cycles == at_first
        return cycles == 1

    def join(self, tier: int, place: int) -> bool:
        """Splice the cycle of `place`, which holds no body, into any other that runs beside its next link."""
        ahead = self.after[place]
        for action in range(self.ways.shape[2]):
            beside, opposite = self.ways[tier, place, action], self.graph.neighbours[ahead, action]
            if beside == WALL or opposite == WALL or self.labels[beside] == self.labels[place]:
                continue
            if tier == len(self.ways) - 1 and self.after[beside] == opposite and not self.held[beside]:
                self.reverse(place)
                place, ahead, beside, opposite = ahead, place, opposite, beside
            elif self.after[opposite] != beside or self.held[opposite]:
                continue
            self.label(place, self.labels[beside])
            self.link(place, beside)
            self.link(opposite, ahead)
            return True
        return False

    def reverse(self, start: int) -> None:
        place = start
        while True:
            self.after[place], self.before[place] = self.before[place], self.after[place]
            place = self.before[place]
            if place == start:
                return


def new_cover(graph: TourGraph, preferred: np.ndarray | None) -> Cover:
    """`preferred` says for each place and action whether links should go that way where they can."""
    size, tiers = len(graph.tour), [] if preferred is None else [np.where(preferred, graph.neighbours, WALL)]
    ways = np.stack([*tiers, graph.neighbours]) if tiers else graph.neighbours[None]
    after, before, labels = scratch(size, np.int32), scratch(size + 1, np.int32), scratch(size, np.int32)
    return Cover(graph, read_only(ways), after, before, scratch(size, np.bool_), labels, new_search(size + 1))

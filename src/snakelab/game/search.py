"""Breadth-first search over the board's graph: the one flood fill and shortest path."""

from typing import NamedTuple, Protocol

import numpy as np

from snakelab.jit import compiled, kernel, scratch

NOWHERE = -1


class Terrain(Protocol):
    """Says where a search may go and where it ends. `distance` counts the move onto the cell."""

    def allows(self, cell: int, action: int, distance: int) -> bool: ...

    def is_goal(self, cell: int) -> bool: ...


@compiled
class Search(NamedTuple):
    """Scratch space for searches, which holds the result of the latest."""

    distance: np.ndarray  # [cell] moves from the start, or NOWHERE
    source: np.ndarray  # [cell] the cell from which it was reached
    arrival: np.ndarray  # [cell] the action by which it was reached
    queue: np.ndarray  # [n] the cells reached, nearest first
    reached: np.ndarray  # [1] how many there are

    def run(self, neighbours: np.ndarray, start: int, terrain: Terrain, exits: np.ndarray | None) -> int:
        """The nearest goal, or NOWHERE if none can be reached. From a cell, it goes on at `exits[cell]` if given."""
        for index in range(self.reached[0]):
            self.distance[self.queue[index]] = NOWHERE
        self.distance[start] = 0
        self.queue[0] = start
        done, reached, goal = 0, 1, NOWHERE
        while done < reached and goal == NOWHERE:
            source = self.queue[done]
            distance = self.distance[source] + 1
            done += 1
            way_out = source if exits is None else exits[source]
            for action in range(neighbours.shape[1]):
                cell = neighbours[way_out, action]
                if cell >= 0 and self.distance[cell] == NOWHERE and terrain.allows(cell, action, distance):
                    self.distance[cell] = distance
                    self.source[cell] = source
                    self.arrival[cell] = action
                    self.queue[reached] = cell
                    reached += 1
                    if terrain.is_goal(cell):
                        goal = cell
                        break
        self.reached[0] = reached
        return goal


def new_search(size: int) -> Search:
    distance, source, arrival, queue = scratch((4, size), np.int32)
    distance[:] = NOWHERE
    return Search(distance, source, arrival, queue, scratch(1, np.int64))


@compiled
class _Everywhere(NamedTuple):
    goal: int

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return True

    def is_goal(self, cell: int) -> bool:
        return cell == self.goal


@kernel
def _flood(search: Search, neighbours: np.ndarray, start: int) -> None:
    search.run(neighbours, start, _Everywhere(NOWHERE), None)


def reachable(neighbours: np.ndarray, start: int) -> np.ndarray:
    """For each cell, whether a path leads there from `start`."""
    search = new_search(len(neighbours))
    _flood(search, neighbours, start)
    return search.distance != NOWHERE

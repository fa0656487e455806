"""Making a path that would eat too soon long enough, by swelling it two cells at a time."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.costs import WRONG_WAY
from snakelab.agents.solving.paths import ROOT
from snakelab.agents.solving.routes import Routes
from snakelab.jit import compiled, outlined, scratch

_DEAREST = 40.0


@compiled
class Detours(NamedTuple):
    onward: np.ndarray  # [cell] the next one on the route
    saved: np.ndarray  # the times at which cells were entered, without the detours

    @outlined
    def swell(self, routes: Routes, last: int) -> int:
        """Make `onward` a route along the path that is laid, and return its moves. Without room they are too few.

        A detour only delays the rest of the path, which therefore stays safe.
        """
        steps, onward, entered, query = routes.paths.steps, self.onward, routes.near.entered, routes.query[0]
        number, moves, due = last, steps[last].time, steps[last].due
        while number != ROOT:
            onward[steps[steps[number].parent].cell] = steps[number].cell
            number = steps[number].parent
        due = min(due, query.deadline - 1)
        if moves >= due:
            return moves
        for cell in range(len(entered)):
            self.saved[cell] = entered[cell]
        price = -_DEAREST
        while moves < due and price < _DEAREST:
            cell, time, cheapest = steps[ROOT].cell, 0, _DEAREST
            while cell != query.goal and moves < due:
                cost = self.bulge(routes, cell, time, due - query.length + 1, price)
                if cost <= price:
                    moves += 2
                elif cost < cheapest:
                    cheapest = cost
                cell, time = onward[cell], time + 1
            price = (cheapest if cheapest > price else price) + 1
        for cell in range(len(entered)):
            entered[cell] = self.saved[cell]
        return moves

    def bulge(self, routes: Routes, cell: int, time: int, oldest: int, price: float) -> float:
        """The cost of going from a cell to the next round two free ones. It does so if that is within `price`."""
        near, onward, ready, share = routes.near, self.onward, routes.ready, 1 / routes.query[0].length
        sides, entered, streets, ahead, forward = near.sides, near.entered, near.streets, onward[cell], 0
        now, cheapest = max(entered[cell], oldest), 2 * _DEAREST
        for action in range(sides.shape[1]):
            forward = action if sides[cell, action] == ahead else forward
        for action in range(sides.shape[1]):
            out, back = sides[cell, action], sides[ahead, action]
            if entered[out] >= 0 or entered[back] >= 0 or ready[out] > time + 1 or ready[back] > time + 2:
                continue
            wrong_ways = streets[ahead, action] + streets[cell, forward] - streets[cell, action]
            cost, covered = routes.costs.now[WRONG_WAY] * (wrong_ways - 1.0), (entered[out], entered[back])
            cost += 2 * _DEAREST * ((routes.bans[cell] >> action) & 1)
            for each in (out, back):
                cost += routes.costs.lasting(near, each, now, oldest, share) * (now - oldest) * share
                cost += 2 * _DEAREST * (near.healing(each, oldest) > oldest)
                entered[each] = now
            if cost <= price:
                onward[cell], onward[out], onward[back] = out, back, ahead
                return cost
            entered[out], entered[back] = covered
            cheapest = cost if cost < cheapest else cheapest
        return cheapest


def new_detours(size: int) -> Detours:
    return Detours(scratch(size, np.int32), scratch(size + 3, np.int32))

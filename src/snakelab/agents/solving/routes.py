"""Best-first search for a route to the food that leaves the free space in one piece.

The search is over paths, not cells, so a route can wait for the tail, or fill a nook before it closes it. What it
judges is the body as it will lie when the food is eaten. Its routes are safe to follow, and it proves no more.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.costs import Costs, new_costs, tuning_for
from snakelab.agents.solving.paths import LONG_AGO, ROOT, Paths, new_paths
from snakelab.agents.solving.tour import TourGraph
from snakelab.game import NONE, NOWHERE, WALL, Board, Position, Search, new_search
from snakelab.jit import compiled, inlined, record_dtype, scratch

_GRAIN, _RANK = 256, 32  # a move's cost, and the costs that share a rank
_LEAST_COST = 0.1
_DETOUR = 12
_SIDES = 0b01010101  # of the eight cells around a place


class Query:
    """What is being searched for."""

    goal: int
    length: int  # after eating
    deadline: int  # the most moves that the route may take
    horizon: int  # the fewest that it is expected to take
    soonest: int  # the fewest that it may take
    latest: int  # the most that are searched


@compiled
class _InTime(NamedTuple):
    """Terrain for a search back from the food: the body must have left a place by the time it has to be passed."""

    entered: np.ndarray
    limit: int

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return self.entered[cell] + distance < self.limit

    def is_goal(self, cell: int) -> bool:
        return False


@inlined
def _bit_of(time: int) -> int:
    """On most boards a place is reached only at every second time."""
    return 1 << ((time >> 1) & 63)


@compiled
class Routes(NamedTuple):
    """Call `prepare`, then `aim`, and then `best` as often as the aim or the bans change."""

    graph: TourGraph
    paths: Paths
    costs: Costs
    from_food: Search
    most_visits: int
    visits: np.ndarray  # [place] how many paths have gone on from it
    times: np.ndarray  # [place] a bit for the time of each
    bans: np.ndarray  # [place] a bit for each action that may not be taken there
    query: np.ndarray  # [1] an Query

    def prepare(self, game: Position, deadline: int) -> None:
        snake, query, entered, root = game.snake, self.query[0], self.paths.entered, self.paths.steps[ROOT]
        query.goal, query.length, query.deadline = self.graph.place(snake.food), snake.length + 1, deadline
        self.costs.survey(game)
        self.paths.lay(ROOT)
        for place in range(len(entered)):
            entered[place], self.bans[place] = LONG_AGO, 0
        root.place, root.action, root.wall_time = self.graph.place(snake.head), snake.heading, LONG_AGO
        for age in range(snake.length - 1, -1, -1):
            place = self.graph.place(game.segment(age))
            entered[place] = -age
            if self.touches_wall(place):
                root.wall_time = -age

    def touches_wall(self, place: int) -> bool:
        found = False
        for other in self.costs.around[place]:
            found |= other == WALL
        return found

    def is_clear(self, game: Position, place: int, time: int) -> bool:
        """No route crosses itself, and the tail stays where it is on the move that eats."""
        query, entered = self.query[0], self.paths.entered[place]
        return entered < 0 and time - entered >= query.length - 1 + (game.rules.tail_fatal or place == query.goal)

    def aim(self, game: Position, soonest: int) -> bool:
        """Find the first time from `soonest` on at which the body may let the food be reached, if there is one."""
        query, entered, distance = self.query[0], self.paths.entered, self.from_food.distance
        self.paths.lay(ROOT)
        horizon = 0
        for axis in range(len(game.board.shape)):
            horizon += abs(game.food_offset(axis))
        horizon = max(horizon, soonest, entered[query.goal] + query.length)
        while horizon <= query.deadline:
            limit = horizon - query.length + 2 - game.rules.tail_fatal
            self.from_food.run(self.graph.neighbours, query.goal, _InTime(entered, limit), None)
            later = horizon + 1 + horizon // 3
            for place in self.graph.neighbours[self.paths.steps[ROOT].place]:
                if place != WALL and distance[place] != NOWHERE and self.is_clear(game, place, 1):
                    later = min(later, distance[place] + 1)
            if later <= horizon:
                query.horizon, query.soonest = horizon, soonest
                query.latest = min(query.deadline, horizon + horizon // 3 + _DETOUR)
                return True
            horizon = later
        return False

    def eating_time(self, place: int, time: int) -> int:
        """When a path that is at this place at this time can be expected to eat."""
        distance, horizon = self.from_food.distance[place], self.query[0].horizon
        return max(time + (horizon if distance == NOWHERE else distance), horizon)

    def best(self, game: Position) -> int:
        """The last step of the cheapest route found, or NONE."""
        paths = self.paths
        paths.prune()
        for place in range(len(self.visits)):
            self.visits[place] = self.times[place] = 0
        while True:
            number = paths.cheapest(self.graph.neighbours.shape[1])
            if number == NONE or (number != ROOT and paths.steps[number].place == self.query[0].goal):
                return number
            step = paths.steps[number]
            if not self.is_exhausted(step.place, step.time):
                paths.lay(number)
                if self.branch_out(game, number):
                    self.visits[step.place] += 1
                    self.times[step.place] |= _bit_of(step.time)

    def is_exhausted(self, place: int, time: int) -> bool:
        return self.visits[place] >= self.most_visits or self.times[place] & _bit_of(time) != 0

    def branch_out(self, game: Position, number: int) -> bool:
        """Offer each way on from a step. Says whether there is any, even to a place that has had its visits."""
        query, step, goes_on = self.query[0], self.paths.steps[number], False
        time, choices = step.time + 1, self.choices_at(number) & ~self.bans[step.place]
        for action in range(self.graph.neighbours.shape[1]):
            place = self.graph.neighbours[step.place, action]
            if place == WALL or not (choices >> action) & 1 or not self.is_clear(game, place, time):
                continue
            arrival = self.eating_time(place, time)
            if arrival > query.latest or (place == query.goal and time < query.soonest):
                continue
            if number == ROOT and self.graph.action_to(game, place) != action:
                continue
            oldest, cost = arrival - query.length + 1, 1.0
            if not self.is_exhausted(place, time):
                if time > oldest:  # Otherwise the tail will have passed here before the food is eaten.
                    if self.cuts(place, oldest, step.wall_time >= oldest):
                        continue
                    cost += self.costs.charge(self.paths.entered, step, action, oldest, query.length)
                child = self.paths.fresh()
                child.place, child.action, child.parent, child.time = place, action, number, time
                child.covers, child.wall_time = (
                    self.paths.entered[place],
                    time if self.touches_wall(place) else step.wall_time,
                )
                child.cost = step.cost + int(_GRAIN * max(cost, _LEAST_COST))
                self.paths.offer(int(child.cost + _GRAIN * self.costs.guess(arrival - time)) // _RANK)
            goes_on = True
        return goes_on

    def choices_at(self, number: int) -> int:
        """A bit for each action that leaves no dead end: a place with one other way out must be entered now."""
        query, step, entered = self.query[0], self.paths.steps[number], self.paths.entered
        neighbours, oldest = self.graph.neighbours, self.eating_time(step.place, step.time) - query.length + 1
        needy, choices = NONE, ~0
        for action in range(neighbours.shape[1] if step.time > oldest else 0):
            place = neighbours[step.place, action]
            if place != WALL and place != query.goal and entered[place] < oldest:
                exits = 0
                for other in neighbours[place]:
                    exits += other != WALL and entered[other] <= oldest
                if exits < 2:
                    if needy != NONE and needy != place:
                        return 0
                    needy, choices = place, max(choices, 0) | 1 << action
        return choices

    def cuts(self, place: int, oldest: int, body_touches_wall: bool) -> bool:
        """Whether filling a place parts the free cells around it. A wall parts nothing until the body touches one."""
        free, around = 0, self.costs.around
        for index in range(around.shape[1]):
            other = around[place, index]
            free |= (not body_touches_wall if other == WALL else self.paths.entered[other] < oldest) << index
        free |= free << 8
        last_of_arc = free & ~((free >> 1) & (free >> 2)) & _SIDES
        return last_of_arc & (last_of_arc - 1) != 0

    def ban(self, number: int) -> None:
        """Forbid this step's move, and from now on any route that eats sooner than was expected."""
        step, query = self.paths.steps[number], self.query[0]
        self.bans[self.paths.steps[step.parent].place] |= 1 << step.action
        query.soonest = query.horizon

    def write(self, game: Position, number: int, places: np.ndarray) -> None:
        """List the places from this step back to the head, and on along the body, as far as there is room."""
        age = 0
        for index in range(len(places)):
            if number == ROOT:
                places[index] = self.graph.place(game.segment(age))
                age += 1
            else:
                places[index], number = self.paths.steps[number].place, self.paths.steps[number].parent


def new_routes(board: Board, graph: TourGraph) -> Routes:
    visits, times, bans = scratch((3, board.size), np.int64)
    paths, costs, query = new_paths(board.size), new_costs(board, graph.neighbours), scratch(1, record_dtype(Query))
    return Routes(graph, paths, costs, new_search(board.size), tuning_for(board)["visits"], visits, times, bans, query)

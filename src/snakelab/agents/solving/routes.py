"""Best-first search for a path to the food that leaves the free space in one piece.

The search is over paths, not cells, so one can fill a nook before it closes it. What it judges is the body as it will
lie when the food is eaten. A path may cut the free space if the tail soon mends that, and is then due to eat no sooner.
Its paths are safe to follow, and it proves no more.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.costs import CUT, DEAD_END, GUESS, STRAIGHT, WAIT, WRONG_WAY, Costs, new_costs
from snakelab.agents.solving.cover import adjoins
from snakelab.agents.solving.paths import LONG_AGO, ROOT, Paths, new_paths
from snakelab.agents.solving.surroundings import Surroundings, new_surroundings, second_least
from snakelab.agents.solving.tour import CORNER, has_spare
from snakelab.agents.solving.tuning import Effort
from snakelab.game import NONE, NOWHERE, Board, Position, Search, new_search
from snakelab.jit import by_address, compiled, record_dtype, scratch

_GRAIN, _RANK = 256, 32  # a move's cost, and the costs that share a rank
_LEAST_COST = 0.1
_DETOUR = 12  # the moves that are searched beyond one and a half times the fewest
_TIMES = 16  # paths through a cell are told apart by this many times, over and over


class Query:
    """What is being searched for."""

    goal: int
    length: int  # after eating
    gaps: int  # 1 if free cells may be cut off
    deadline: int  # the most moves that the route may take
    horizon: int  # the fewest that it is expected to take
    latest: int  # the most that are searched


@compiled
class InTime(NamedTuple):
    """Terrain in which a cell can be passed once the tail has left it. A search back in time has `sense` 1, not -1."""

    ready: np.ndarray
    sense: int
    limit: int

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return self.ready[cell] + self.sense * distance <= self.limit

    def is_goal(self, cell: int) -> bool:
        return False


@compiled
@by_address
class Routes(NamedTuple):
    """Call `prepare` for a position, `aim` to begin each search, and `next_best` for each of its paths."""

    effort: Effort
    sheds: bool  # a path may pass by a dead end of the corners' colour, which can be the spare
    near: Surroundings
    paths: Paths
    costs: Costs
    from_food: Search
    ready: np.ndarray  # [cell] the first time at which it can be entered
    visits: np.ndarray  # [cell] how many paths have gone on from it
    alike: np.ndarray  # [cell * _TIMES + n] the same, by their times
    bans: np.ndarray  # [cell] a bit for each action that may not be taken there
    query: np.ndarray  # [1] a Query

    def prepare(self, game: Position, deadline: int) -> int:
        """Returns the first time at which the food can have both a way in and a way out."""
        snake, query, root = game.snake, self.query[0], self.paths.steps[ROOT]
        entered, ready, bans, strict = self.near.entered, self.ready, self.bans, game.rules.tail_fatal
        query.goal, query.length, query.deadline, query.horizon = snake.food, snake.length + 1, deadline, 0
        query.gaps = not strict and snake.length < self.effort.gaps * len(ready)
        self.costs.survey(game, self.near)
        self.paths.counts[0].laid = ROOT
        for cell in range(len(ready)):
            entered[cell], ready[cell], bans[cell] = LONG_AGO, 0, 0
        root.cell, root.action, root.wall_time = snake.head, snake.heading, LONG_AGO
        for age in range(snake.length):
            cell = game.segment(age)
            entered[cell], ready[cell] = -age, snake.length - age + strict
            if root.wall_time == LONG_AGO and self.near.by_wall[cell]:
                root.wall_time = -age
        twin = self.near.twin
        if twin != NONE and snake.food != CORNER:  # The corner is a wall, and its twin is as full as it is.
            if entered[twin] == LONG_AGO and snake.food != twin:
                entered[twin], ready[twin] = entered[CORNER], ready[CORNER]
            ready[CORNER] = -LONG_AGO
            if entered[CORNER] == LONG_AGO:
                entered[CORNER] = -LONG_AGO
        for action in range(game.board.neighbours.shape[1]):
            bans[snake.head] |= (game.effect(action) != action or game.is_fatal(action)) << action
        if query.length == len(game.board.open_cells) or adjoins(game.board.neighbours, snake.food, snake.head):
            return 0
        return max(second_least(entered, self.near.sides, snake.food) + snake.length, 0)

    def aim(self, game: Position, due: int) -> bool:
        """Find the first time from `due` on at which the body may let the food be reached, and say if there is one."""
        query, distance, head = self.query[0], self.from_food.distance, game.snake.head
        self.paths.lay(ROOT, self.near.entered)
        self.paths.prune()
        self.paths.steps[ROOT].due, horizon, visits, alike = due, 0, self.visits, self.alike
        for cell in range(len(visits)):
            visits[cell] = 0
        for index in range(len(alike)):
            alike[index] = 0
        for axis in range(len(game.board.shape)):
            horizon += abs(game.food_offset(axis))
        horizon = max(horizon, due)
        while horizon <= query.deadline:
            self.from_food.run(game.board.neighbours, query.goal, InTime(self.ready, 1, horizon), None)
            later = horizon + 1 + horizon // 3
            for action in range(game.board.neighbours.shape[1]):
                cell = game.board.neighbours[head, action]
                if not (self.bans[head] >> action) & 1 and distance[cell] != NOWHERE:
                    later = min(later, distance[cell] + 1)
            if later <= horizon:
                query.horizon = horizon
                query.latest = min(query.deadline, horizon + horizon // 2 + _DETOUR)
                return True
            horizon = later
        return False

    def next_best(self) -> int:
        """The last step of the cheapest path that it hasn't given yet, which is left laid; or NONE."""
        paths = self.paths
        while True:
            number = paths.cheapest(self.near.sides.shape[1])
            if number == NONE:
                return NONE
            step = paths.steps[number]
            index = step.cell * _TIMES + (((step.time + 5 * step.due) >> 1) & (_TIMES - 1))
            if self.visits[step.cell] < self.effort.visits and self.alike[index] < self.effort.alike:
                paths.lay(number, self.near.entered)
                if step.cell == self.query[0].goal:
                    return number
                if self.branch_out(number):
                    self.visits[step.cell] += 1
                    self.alike[index] += 1

    def distance(self, cell: int) -> int:
        """The moves that a path can be expected to need from here."""
        distance = self.from_food.distance[cell]
        return self.query[0].horizon if distance == NOWHERE else distance

    def branch_out(self, number: int) -> bool:
        """Offer each way on from a step. Says whether there is any, even to a cell that has had its visits."""
        query, step, near, now = self.query[0], self.paths.steps[number], self.near, self.costs.now
        entered, length, time, goes_on = near.entered, query.length, step.time + 1, False
        entered[len(self.ready)], share = step.wall_time, 1 / length
        needy, sooner, later = NONE, LONG_AGO, LONG_AGO
        oldest = max(step.time + self.distance(step.cell), step.due) - length + 1
        if step.time > oldest:  # Otherwise the tail will have passed here before the food is eaten.
            needy, sooner, later = near.dead_ends(step.cell, query.goal, oldest)
            sooner, later = LONG_AGO if sooner == oldest else sooner, LONG_AGO if later == oldest else later
        for action in range(near.sides.shape[1]):
            cell = near.sides[step.cell, action]
            if entered[cell] >= 0 or self.ready[cell] > time or (self.bans[step.cell] >> action) & 1:
                continue
            distance, due, cost = self.distance(cell), step.due, 1.0
            if time + distance > query.latest:
                continue
            if self.visits[cell] >= self.effort.visits:
                goes_on = True
                continue
            arrival = max(time + distance, due)
            oldest = arrival - length + 1
            cut = near.healing(cell, oldest) if time > oldest else oldest
            healed, arrival = max(cut, sooner if cell == needy else later), max(arrival, query.horizon)
            is_spare = self.sheds and needy % 2 == 0 and max(cut, sooner) <= oldest
            if healed > oldest and (query.gaps or is_spare):  # It cuts the free space or leaves a dead end.
                cost += now[CUT] if cut > oldest else now[DEAD_END]
            elif healed > oldest:
                due = healed + length - 1
                # The tail can mend only what the present body is part of.
                if healed > 1 or due > min(arrival + self.effort.patience, query.deadline):
                    continue
                arrival = max(arrival, due)
            oldest = arrival - length + 1
            if time > oldest:
                lasting = self.costs.lasting(near, cell, time - 1, oldest, share)
                lasting += now[STRAIGHT] * (action == step.action)
                cost += lasting * (time - oldest) * share + now[WRONG_WAY] * (not near.streets[step.cell, action])
            total = step.cost + int(_GRAIN * (cost if cost > _LEAST_COST else _LEAST_COST))
            to_come = now[GUESS] * distance + now[WAIT] * (arrival - time - distance)
            child = self.paths.offer((total + int(_GRAIN * to_come)) // _RANK)
            child.cell, child.action, child.parent, child.time, child.due = cell, action, number, time, due
            child.cost, child.covers = total, entered[cell]
            child.wall_time = time if near.by_wall[cell] else step.wall_time
            goes_on |= due == step.due
        return goes_on

    def ban(self, source: int, cell: int) -> None:
        for action in range(self.near.sides.shape[1]):
            self.bans[source] |= (self.near.sides[source, action] == cell) << action


def new_routes(board: Board, effort: Effort) -> Routes:
    size, query = board.size, scratch(1, record_dtype(Query))
    ready, visits = scratch((2, size), np.int32)
    parts = new_surroundings(board, effort.gaps > 0), new_paths(size), new_costs(board), new_search(size)
    sheds = has_spare(board) and effort.gaps > 0
    return Routes(
        effort, sheds, *parts, ready, visits, scratch(size * _TIMES, np.uint8), scratch(size, np.int64), query
    )

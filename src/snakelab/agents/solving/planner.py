"""Looking for a quick route that comes with a cycle of its own, to replace the one that the promise holds."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.cover import Cover, adjoins, new_cover
from snakelab.agents.solving.detours import Detours, new_detours
from snakelab.agents.solving.promise import Promise
from snakelab.agents.solving.routes import Routes, new_routes
from snakelab.agents.solving.tuning import effort_for, kind_of
from snakelab.agents.solving.value import Value, new_value
from snakelab.game import NONE, Board, Position
from snakelab.jit import by_address, compiled, outlined, scratch


@compiled
@by_address
class Planner(NamedTuple):
    routes: Routes
    detours: Detours
    value: Value
    cover: Cover
    body: np.ndarray  # [n] the cells of a route from the food backwards, and on along the body

    def improve(self, game: Position, promise: Promise, deadline: int) -> bool:
        """Say whether it found one. After a search without a path the next eats later; a path at fault is banned."""
        routes, length = self.routes, game.snake.length + 1
        left, due = len(game.board.open_cells) - length, routes.prepare(game, deadline)
        for _ in range(routes.effort.searches):
            if not routes.aim(game, due):
                break
            best, source, banned = np.inf, NONE, NONE
            for _ in range(routes.effort.choices):
                last = routes.next_best()
                if last == NONE:
                    break
                moves = self.detours.swell(routes, last)
                self.list_body(game, moves)
                steps = moves + (self.value.of(game, self.body, length) if left and routes.effort.choices > 1 else 0.0)
                if steps >= best:
                    continue
                is_first = best == np.inf and banned == NONE
                faulty = self.prove(promise.cycle, length, is_first * (min(moves, length) - 1)) if left else NONE
                if faulty == NONE or (left == 1 and self.ends_beside(game, promise.cycle)):
                    best = steps
                    promise.take(self.body, moves)
                elif is_first:
                    source, banned = self.body[faulty + 1], self.body[faulty]
            if best < np.inf:
                return True
            if banned == NONE:
                due = 2 + 3 * routes.query[0].horizon // 2
            else:
                routes.ban(source, banned)
        return False

    def list_body(self, game: Position, moves: int) -> None:
        cell = game.snake.head
        for index in range(moves):
            self.body[moves - 1 - index] = cell = self.detours.onward[cell]
        for age in range(max(game.snake.length + 1 - moves, 1)):
            self.body[moves + age] = game.segment(age)

    def prove(self, cycle: np.ndarray, length: int, suspects: int) -> int:
        """Make `cycle` one that holds the body, and return NONE.

        If none is found, return the age of the oldest segment, up to `suspects`, that leaves the rest without one.
        """
        faulty, sound, age = NONE, suspects + 1, 0
        while sound - faulty > 1:
            if self.cover.mend(cycle, self.body, age, length, self.routes.query[0].gaps == 1):
                sound = age
            else:
                faulty = age
            age = (sound + faulty) // 2
        for cell in range(len(cycle) if faulty == NONE else 0):
            cycle[cell] = self.cover.after[cell]
        return faulty

    @outlined
    def ends_beside(self, game: Position, cycle: np.ndarray) -> bool:
        """Whether the one cell that the body leaves is beside its head. The cycle is then given up."""
        cells = game.board.open_cells
        left = np.int64(cells[0])
        for index in range(1, len(cells)):
            left += cells[index] - self.body[index - 1]
        beside = adjoins(game.board.neighbours, game.snake.food, left)
        for cell in range(len(cycle) * beside):
            cycle[cell] = NONE
        return beside


def new_planner(board: Board) -> Planner:
    routes = new_routes(board, effort_for(board))
    cover = new_cover(board, routes.near.streets if board.dimensions == 2 else None, routes.effort.kicks)
    value = new_value(board, routes.near, kind_of(board))
    return Planner(routes, new_detours(board.size), value, cover, scratch(board.size + 1, np.int32))

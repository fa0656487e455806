"""The baseline `greedy`: the shortest path to the food, if the tail can still be reached from there."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.decider import Program
from snakelab.game import NONE, NOWHERE, Board, Future, Position, Search, draw, new_search
from snakelab.jit import compiled, record_dtype, scratch


class PathProgress:
    left: int  # moves still to make
    clock: int  # of the position that the next one is for
    head: int  # in that position


@compiled
class Greedy(NamedTuple):
    search: Search
    planned: np.ndarray  # see Future
    cells: np.ndarray  # [n] the path, from the food backwards
    actions: np.ndarray  # [n] the moves onto those cells
    plan: np.ndarray  # [1] a PathProgress

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        plan, snake = self.plan[0], game.snake
        if plan.clock != snake.clock + 1:  # Otherwise it is being asked about the same position again.
            if plan.left == 0 or plan.clock != snake.clock or plan.head != snake.head:
                plan.left = self.plan_path(game)
            if plan.left:
                plan.left -= 1
                plan.clock, plan.head = snake.clock + 1, self.cells[plan.left]
        for action in range(game.board.neighbours.shape[1]):
            if plan.clock == snake.clock + 1:
                outputs[action] = action == self.actions[plan.left]
            else:
                outputs[action] = self.stalling_score(game, action)

    def plan_path(self, game: Position) -> int:
        """Plan the shortest path to the food. Returns its length, or 0 if there is none or it is a trap."""
        snake, search = game.snake, self.search
        self.plan[0].clock = NONE
        now = Future(game, self.planned, 0, snake.length, snake.heading, snake.food)
        cell = search.run(game.board.neighbours, snake.head, now, None)
        if cell == NOWHERE:
            return 0
        moves = search.distance[cell] + 0  # An int64 like every other count, so that `way_to_tail` is compiled once.
        for index in range(moves):
            self.cells[index], self.actions[index] = cell, search.arrival[cell]
            cell = search.source[cell]
        return 0 if self.way_to_tail(game, moves) == NOWHERE else moves

    def way_to_tail(self, game: Position, moves: int) -> int:
        """The distance to the body's trail after the first `moves` of `cells`, or NOWHERE."""
        end = self.cells[0]
        length = game.snake.length + (end == game.snake.food)
        if length == 1 or length == len(game.board.open_cells):
            return 0
        for index in range(moves):
            self.planned[self.cells[index]] = moves - index
        future = Future(game, self.planned, moves, length, self.actions[0], NONE)
        trail = self.search.run(game.board.neighbours, end, future, None)
        for index in range(moves):
            self.planned[self.cells[index]] = 0
        return NOWHERE if trail == NOWHERE else self.search.distance[trail]

    def stalling_score(self, game: Position, action: int) -> float:
        """With no safe path to the food: take the long way to the tail, or failing that, the most room."""
        cells = len(game.board.open_cells)
        if game.effect(action) != action or game.is_fatal(action):
            return -2.0 * cells
        self.cells[0], self.actions[0] = game.board.neighbours[game.snake.head, action], action
        distance = self.way_to_tail(game, 1)
        if distance == NOWHERE:
            return self.search.reached[0] - cells - 1.0
        # The noise grows with hunger, which breaks the loops that a fixed preference would repeat until it starved.
        noise = 1 + 8 * game.snake.hunger // cells
        return distance + noise * draw(game.snake.agent_key + action, game.snake.steps, 1000) / 1000


def _new(board: Board) -> Greedy:
    planned, cells, actions = scratch((3, board.size), np.int64)
    return Greedy(new_search(board.size), planned, cells, actions, scratch(1, record_dtype(PathProgress)))


AGENT = Agent("greedy", Program(_new), label="solver", summary="The shortest path to the food, with a tail check.")

"""For each move, the results of graph searches, in terms that mean the same on a board of any size and dimension."""

from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, NOWHERE, WALL, Board, Future, Position, Search, streets, uniform
from snakelab.jit import compiled, inlined
from snakelab.senses.sense import Fitted, Sense

_NAMES = (
    *("eats", "nears the food", "on a shortest path", "food close", "food near as the crow flies", "food opens soon"),
    *("tail in reach", "tail close", "way to the tail", "escapes in time"),
    *("share cut off", "cells cut off", "more cut off than need be", "food cut off", "colours cut off unevenly"),
    *("dead ends left", "free neighbours", "few free neighbours", "walls", "oldest body", "youngest body"),
    *("straight on", "obeys the street, even plane", "obeys the street, elsewhere", "restlessness"),
    *("even plane", "odd board", "odd length", "fill", "nearly full", "hunger"),
)
_WIDTH = len(_NAMES)
_FOOD, _TAIL, _CUT, _BESIDE, _MANNER, _OVERALL = 0, 6, 10, 15, 21, 25  # where each line of the names starts
_ARRAYS = 5  # of a value for each cell, in the memory


@compiled
class _Vacant(NamedTuple):
    """The cells that are free once `taken` is filled and `freed` is left. `goal` is allowed as well."""

    slots: np.ndarray
    taken: int
    freed: int
    goal: int

    def allows(self, cell: int, action: int, distance: int) -> bool:
        return (self.slots[cell] < 0 or cell == self.freed or cell == self.goal) and cell != self.taken

    def is_goal(self, cell: int) -> bool:
        return cell == self.goal


@inlined
def _some(count: int) -> float:
    """0, 1/2, 2/3, 3/4... so that small counts differ and large ones don't matter."""
    return count / (count + 1)


@compiled
class Features(NamedTuple):
    streets: np.ndarray  # [cell, action]
    colours: np.ndarray  # [cell] 1 or -1, as on a chessboard
    surplus: int  # the sum of the open cells' colours
    even_plane: bool

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        board, snake, size = game.board, game.snake, len(self.colours)
        search = Search(
            memory[:size], memory[size : 2 * size], memory[2 * size : 3 * size], memory[3 * size : 4 * size],
            memory[_ARRAYS * size :],
        )  # fmt: skip
        if search.reached[0] == 0:
            for cell in range(size):
                search.distance[cell] = NOWHERE
        actions, least_cut = board.neighbours.shape[1], size
        for index in range(actions * _WIDTH):
            out[index] = 0

        search.run(board.neighbours, snake.food, _Vacant(game.slots, NONE, NONE, snake.head), None)
        for action in range(actions):
            if not game.is_fatal(action):
                row = out[action * _WIDTH :]
                self.of_food(game, search, game.effect(action), row[_FOOD:])
                self.of_neighbours(game, game.effect(action), row[_BESIDE:])
                self.of_game(game, game.effect(action), row[_MANNER:], row[_OVERALL:])
        for action in range(actions):
            if not game.is_fatal(action):
                row = out[action * _WIDTH :]
                cut = self.of_space(game, search, memory[4 * size :], game.effect(action), row[_TAIL:], row[_CUT:])
                least_cut = min(least_cut, cut)
        for action in range(actions):
            if not game.is_fatal(action):
                out[action * _WIDTH + _CUT + 2] = _some(int(out[action * _WIDTH + _CUT + 2]) - least_cut)

    def of_food(self, game: Position, from_food: Search, move: int, out: np.ndarray) -> None:
        snake, dimensions = game.snake, len(game.board.shape)
        target, distance = game.board.neighbours[snake.head, move], from_food.distance[snake.head]
        nears = game.food_offset(move % dimensions) * (1 if move < dimensions else -1) > 0
        apart, oldest = -1 if nears else 1, 0
        for axis in range(dimensions):
            apart += abs(game.food_offset(axis))
        for cell in game.board.neighbours[snake.food]:
            if cell != WALL and game.is_body(cell):
                oldest = max(oldest, game.age(cell))
        out[0] = target == snake.food
        out[1] = nears
        out[4] = 1 / (1 + apart)
        out[5] = 4 / (3 + snake.length - oldest) if oldest else 0
        if distance != NOWHERE:
            out[2] = from_food.distance[target] == distance - 1
            out[3] = 2 / (1 + distance)

    def of_neighbours(self, game: Position, move: int, out: np.ndarray) -> None:
        neighbours, snake, tail = game.board.neighbours, game.snake, game.tail()
        target, dead_ends = neighbours[snake.head, move], 0
        for cell in neighbours[snake.head]:
            if cell != WALL and cell != target and not game.is_body(cell):
                exits = 0
                for other in neighbours[cell]:
                    exits += other != WALL and (other == tail or not game.is_body(other))
                dead_ends += exits < 2
        free, walls, oldest, youngest = 0, 0, 0, snake.length
        for cell in neighbours[target]:
            if cell == WALL:
                walls += 1
            elif not game.is_body(cell):
                free += 1
            elif cell != snake.head:
                oldest, youngest = max(oldest, game.age(cell)), min(youngest, game.age(cell))
        out[0] = _some(dead_ends)
        out[1] = free / neighbours.shape[1]
        out[2] = 1 - _some(free)
        out[3] = walls / neighbours.shape[1]
        out[4] = oldest / snake.length
        out[5] = 1 - youngest / snake.length

    def of_game(self, game: Position, move: int, manner: np.ndarray, overall: np.ndarray) -> None:
        snake, cells = game.snake, len(game.board.open_cells)
        hunger = min(snake.hunger / (2 * cells), 1.0)
        manner[0] = move == snake.heading
        manner[1 if self.even_plane else 2] = 1 if self.streets[snake.head, move] else -1
        manner[3] = hunger * (2 * uniform(snake.agent_key + move, snake.steps) - 1)
        overall[0] = self.even_plane
        overall[1] = cells % 2
        overall[2] = snake.length % 2
        overall[3] = snake.length / cells
        overall[4] = 4 / (3 + max(cells - snake.length, 1))
        overall[5] = hunger

    def of_space(
        self, game: Position, search: Search, planned: np.ndarray, move: int, tail: np.ndarray, cut: np.ndarray
    ) -> int:
        """Flood the board from the tail as both will be after the move. Returns the free cells that stay dry."""
        neighbours, snake = game.board.neighbours, game.snake
        target = neighbours[snake.head, move]
        eats = target == snake.food
        length = snake.length + eats
        end = target if length == 1 else game.segment(length - 2)
        search.run(neighbours, end, _Vacant(game.slots, target, NONE if eats else game.tail(), NONE), None)
        free = len(game.board.open_cells) - length
        dry = free - (search.reached[0] - 1)

        way = 0 if free == 0 or length == 1 else NOWHERE
        for cell in neighbours[target]:
            if cell != WALL and search.distance[cell] >= game.rules.tail_fatal:
                way = search.distance[cell] if way == NOWHERE else min(way, search.distance[cell])
        if dry:
            surplus = self.surplus - self.colours[target] * (length % 2)
            for index in range(1, search.reached[0]):
                surplus -= self.colours[search.queue[index]]
            cut[0] = dry / free
            cut[1] = _some(dry)
            cut[2] = dry  # `observe` compares it with the other moves'
            cut[3] = not eats and search.distance[snake.food] == NOWHERE
            cut[4] = _some(abs(surplus))
        if way != NOWHERE:
            tail[0] = tail[3] = 1
            tail[1] = 1 - _some(way)
            tail[2] = way / max(free, 1)
        else:
            planned[target] = 1
            tail[3] = search.run(neighbours, target, Future(game, planned, 1, length, move, NONE), None) != NOWHERE
            planned[target] = 0
        return dry


def _fit(board: Board) -> Fitted:
    colours = (1 - 2 * (board.graph.coordinates.sum(axis=1) % 2)).astype(np.int8)
    even_plane = board.dimensions == 2 and not any(side % 2 for side in board.shape) and not board.obstacles
    features = Features(streets(board), colours, int(colours[board.graph.open_cells].sum()), even_plane)
    return Fitted(features, _NAMES, memory=_ARRAYS * board.size + 1, patch=board.beside)


SENSE = Sense(
    "features",
    "For each move: the way to the food and to the tail, and the space that it cuts off.",
    _fit,
    per_move=True,
    assist="features",
)

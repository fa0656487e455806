"""For each move, the same few questions about the cells near it. The row is alike on every board.

Cells that lie in no fixed direction from a move are counted, not listed, and that is what makes the row's length
independent of the dimension. They are at most three moves from the head. The rest is offsets and coordinates: of the
head, the food, the tail and, near the end of a game, the last few free cells.
"""

from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, SOLID, WALL, Board, Position
from snakelab.jit import compiled, inlined
from snakelab.senses.sense import Fitted, Sense

_CELL = ("wall", "body", "food", "leaving", "body's place")
_BESIDE = (
    *("none free", "1 free", "2 free", "3 or more free", "share free", "share of walls", "food"),
    *("tail", "leaves in 2", "leaves in 3", "first leaving", "first place", "last place", "first wait"),
)
_BEYOND = (
    *("dead end", "passage", "way on", "ways on", "share of all free", "food"),
    *("tail", "leaves in 2", "first leaving", "first wait", "free by food", "leaving by food"),
)
_AXIS = (
    *("food offset", "food side", "food parity", "tail offset", "tail side", "next tail side"),
    *("head place", "head parity", "lane parity", "odd side", "axis", "heading", "side of last cells"),
)
_OVERALL = (
    *("fill", "hunger", "hungry", "crowding", "2 cells left", "3 cells left", "parity of cells left"),
    *("food near", "food colour", "head colour", "tail near", "tail near food", "odd board", "flatness", "smallness"),
)
_LAST = (
    *("in view", "alone", "with one beside", "pairs", "few pairs", "none by food", "one by food"),
    *("by tail", "by next tail", "near head", "near food"),
)
NAMES = (
    *(f"next: {name}" for name in _CELL),
    *(f"second: {name}" for name in _CELL),
    *(f"beside: {name}" for name in _BESIDE),
    *(f"beyond: {name}" for name in _BEYOND),
    *_AXIS,
    *_OVERALL,
    *(f"last cells: {name}" for name in _LAST),
)
_WIDTH = len(NAMES)
_AT_SECOND, _AT_BESIDE, _AT_BEYOND, _AT_AXIS, _AT_OVERALL = np.cumsum(
    [len(part) for part in (_CELL, _CELL, _BESIDE, _BEYOND, _AXIS)]
).tolist()
_AT_LAST = len(_OVERALL)
_LAST_CELLS = 16
_NEVER = 2**30  # the wait for a wall


@inlined
def _wait(game: Position, cell: int) -> int:
    """The moves until a cell is free: 0 if it is now, and 1 for the tail's."""
    slot = game.slots[len(game.slots) - 1 if cell == WALL else cell]
    of_body = ((slot - game.snake.front + game.snake.length - 1) & (len(game.ring) - 1)) + 1
    return of_body if slot >= 0 else _NEVER if slot == SOLID else 0


@inlined
def _ratio(part: int, whole: int) -> np.float32:
    return np.float32(part) / np.float32(whole)


@inlined
def _soon(wait: int) -> np.float32:
    """1 for the tail, and towards 0 for a cell that stays taken for long."""
    return _ratio(4, wait + 3)


@inlined
def _describe_cell(game: Position, cell: int, out: np.ndarray) -> None:
    wait = _wait(game, cell)
    body = 0 < wait < _NEVER
    out[0] = wait == _NEVER
    out[1] = body
    out[2] = cell == game.snake.food
    out[3] = _soon(wait * body) * body
    out[4] = _ratio(wait * body, game.snake.length)


@inlined
def _describe_beside(game: Position, cell: int, left: int, out: np.ndarray) -> None:
    """The neighbours of a cell, other than the head."""
    snake, actions = game.snake, game.board.neighbours.shape[1]
    free = walls = last = waits = 0
    first, food = _NEVER, False
    for action in range(actions):
        other = game.board.neighbours[cell, action]
        wait = _wait(game, other)
        body = (wait > 0) & (wait < snake.length)
        free += wait == 0
        walls += wait == _NEVER
        food |= other == snake.food
        first, last = min(first, wait if body else _NEVER), max(last, wait if body else 0)
        waits |= body << min(wait, 4)
    out[min(free, 3)] = 1
    out[4] = _ratio(free, actions - 1)
    out[5] = _ratio(walls, actions - 1)
    out[6] = food
    for wait in range(1, 4):
        out[6 + wait] = (waits >> wait) & 1
    out[10] = _soon(first)
    out[11] = _ratio(min(first, snake.length), snake.length)
    out[12] = _ratio(last, snake.length)
    out[13] = _ratio(left, first + left)


@inlined
def _describe_beyond(game: Position, cell: int, left: int, out: np.ndarray) -> None:
    """The neighbours of a cell's free neighbours."""
    neighbours, snake = game.board.neighbours, game.snake
    fewest, most, total, first, food = _NEVER, 0, 0, _NEVER, False
    for action in range(neighbours.shape[1]):
        between = neighbours[cell, action]
        if _wait(game, between):
            continue
        free, soonest = 0, _NEVER
        for onward in range(neighbours.shape[1]):
            other = neighbours[between, onward]
            wait = _wait(game, other) if other != cell else _NEVER
            free += wait == 0
            food |= other == snake.food
            soonest = min(soonest, wait if wait else _NEVER)
        fewest, most, total, first = min(fewest, free), max(most, free), total + free, min(first, soonest)
        if between == snake.food:
            out[10] = _ratio(free + 1, free + 2)
            out[11] = _soon(soonest)
    out[0] = fewest == 0
    out[1] = fewest == 1
    out[2] = most > 0
    out[3] = _ratio(total, total + 4)
    out[4] = _ratio(total, total + left)
    out[5] = food
    out[6] = first == 1
    out[7] = first == 2
    out[8] = _soon(first)
    out[9] = _ratio(left, first + left)


@inlined
def _offset(game: Position, start: int, end: int, axis: int) -> int:
    board = game.board
    return board.shorter_way(board.coordinates[end, axis] - board.coordinates[start, axis], axis)


@inlined
def _distance(game: Position, start: int, end: int) -> int:
    """As if nothing were in the way."""
    total = 0
    for axis in range(len(game.board.shape)):
        total += abs(_offset(game, start, end, axis))
    return total


@inlined
def _describe_axis(game: Position, action: int, colour: int, last_cells: np.ndarray, out: np.ndarray) -> None:
    """Offsets and places count in the direction of the move."""
    board, snake, dimensions = game.board, game.snake, len(game.board.shape)
    axis, sign = (action, 1) if action < dimensions else (action - dimensions, -1)
    last, along = board.shape[axis] - 1, board.coordinates[snake.head, axis]
    place = along if sign > 0 else last - along
    food, tail = sign * game.food_offset(axis), sign * _offset(game, snake.head, game.tail(), axis)
    out[0] = _ratio(food, last)
    out[1] = np.sign(food)
    out[2] = food & 1
    out[3] = _ratio(tail, last)
    out[4] = np.sign(tail)
    out[5] = np.sign(sign * _offset(game, snake.head, game.segment(max(snake.length - 2, 0)), axis))
    out[6] = _ratio(2 * place - last, last)
    out[7] = place & 1
    out[8] = sign * (2 * ((colour - along + axis) & 1) - 1)
    out[9] = board.shape[axis] & 1
    out[10] = _ratio(2 * axis, dimensions - 1) - np.float32(1)
    out[11] = action == snake.heading
    sides = 0
    for cell in last_cells:
        sides += np.sign(_offset(game, snake.head, cell, axis))
    out[12] = _ratio(sign * sides, max(len(last_cells), 1))


@inlined
def _list_last_cells(game: Position, memory: np.ndarray) -> int:
    """Once there are few free cells, list them in any order. Return how many are listed."""
    left, count = len(game.board.open_cells) - game.snake.length, 0
    if 0 < left <= _LAST_CELLS:
        for index in range(len(game.board.open_cells) if game.snake.listed == NONE else left):
            cell = game.board.open_cells[index] if game.snake.listed == NONE else game.free[index]
            if not game.is_body(cell):
                memory[count] = cell
                count += 1
    return count


@inlined
def _free_beside(game: Position, cell: int) -> int:
    count = 0
    for action in range(game.board.neighbours.shape[1]):
        count += _wait(game, game.board.neighbours[cell, action]) == 0
    return count


@inlined
def _describe_last_cells(game: Position, cells: np.ndarray, out: np.ndarray) -> None:
    """How many are one move from each other, from the food or from the tail, and how far off they are."""
    snake, count = game.snake, len(cells)
    if count == 0:
        for index in range(_WIDTH - _AT_OVERALL - _AT_LAST):
            out[index] = 0
        return
    alone = ends = links = to_head = to_food = 0
    for cell in cells:
        beside = _free_beside(game, cell)
        alone, ends, links = alone + (beside == 0), ends + (beside == 1), links + beside
        to_head += _distance(game, snake.head, cell)
        to_food += _distance(game, snake.food, cell)
    by_food, by_tail = _free_beside(game, snake.food), _free_beside(game, game.tail())
    by_next = _free_beside(game, game.segment(max(snake.length - 2, 0)))
    out[0] = 1
    out[1] = _ratio(alone, alone + 1)
    out[2] = _ratio(ends, ends + 2)
    out[3] = _ratio(links, links + count)
    out[4] = np.float32(1) - _ratio(1, max(count - links // 2, 1))
    out[5] = by_food == 0
    out[6] = by_food == 1
    out[7] = _ratio(by_tail, by_tail + 1)
    out[8] = _ratio(by_next, by_next + 1)
    out[9] = _ratio(count, to_head)
    out[10] = _ratio(count, to_food + count)


@compiled
class Nearby(NamedTuple):
    odd: bool  # the board has an odd number of open cells
    smallness: float

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        board, snake = game.board, game.snake
        left, colour = max(len(board.open_cells) - snake.length, 1), 0
        for axis in range(len(board.shape)):
            colour += board.coordinates[snake.head, axis]
        overall = out[_AT_OVERALL:]
        self.describe_overall(game, left, colour, overall)
        last_cells = memory[: _list_last_cells(game, memory)]
        _describe_last_cells(game, last_cells, overall[_AT_LAST:])
        for action in range(board.neighbours.shape[1]):
            row, cell = out[action * _WIDTH :], board.neighbours[snake.head, action]
            for index in range(_AT_SECOND, _AT_AXIS):
                row[index] = 0
            _describe_cell(game, cell, row)
            if cell != WALL:
                _describe_cell(game, board.neighbours[cell, action], row[_AT_SECOND:])
                _describe_beside(game, cell, left, row[_AT_BESIDE:])
                if _wait(game, cell) <= 1:
                    _describe_beyond(game, cell, left, row[_AT_BEYOND:])
            _describe_axis(game, action, colour, last_cells, row[_AT_AXIS:])
            for index in range(_WIDTH - _AT_OVERALL):
                row[_AT_OVERALL + index] = overall[index]

    def describe_overall(self, game: Position, left: int, colour: int, out: np.ndarray) -> None:
        snake, cells, tail = game.snake, len(game.board.open_cells), game.tail()
        to_food = _distance(game, snake.head, snake.food)
        out[0] = _ratio(snake.length, cells)
        out[1] = _ratio(min(snake.hunger, 4 * cells), 4 * cells)
        out[2] = _ratio(snake.hunger, snake.hunger + 16)
        out[3] = _soon(left)
        out[4] = left == 2
        out[5] = left == 3
        out[6] = left & 1
        out[7] = _ratio(2, max(to_food, 1) + 1)
        out[8] = to_food & 1
        out[9] = colour & 1
        out[10] = _ratio(2, max(_distance(game, snake.head, tail), 1) + 1)
        out[11] = _ratio(2, max(_distance(game, snake.food, tail), 1) + 1)
        out[12] = self.odd
        out[13] = _ratio(2, len(game.board.shape))
        out[14] = self.smallness


def _fit(board: Board) -> Fitted:
    def patch(head: int) -> list[int]:
        near = {head}
        for _ in range(3 if board.dimensions == 2 else 2):  # Any more would hide a deep board.
            near |= {other for cell in near for other in board.beside(cell)}
        return sorted(near - {head})

    return Fitted(Nearby(board.cells % 2 == 1, 32 / (32 + board.cells)), NAMES, _LAST_CELLS, patch=patch)


SENSE = Sense("nearby", "For each move: the cells near it, and the way to food and tail.", _fit, per_move=True)

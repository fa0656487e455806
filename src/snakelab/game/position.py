"""The state of one game, and what senses and deciders may ask of it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from snakelab.game.board import WALL, Graph
from snakelab.jit import compiled, record_dtype

NEVER = 2**60
NONE = -1
SOLID = -(2**31)
OBSTACLE, FOOD, EMPTY, HEAD = -2, -1, 0, 1  # in a picture of the whole board


class Ending(IntEnum):
    PLAYING = 0
    WON = 1
    WALL = 2
    BODY = 3
    STARVED = 4
    STEP_LIMIT = 5


ENDINGS = {ending.name.lower(): ending for ending in Ending if ending != Ending.PLAYING}
ENDING_NAMES = np.array([None, *ENDINGS], object)


class Limits(NamedTuple):
    """The rules as numbers for one board. A limit that doesn't apply is NEVER."""

    start_length: int
    ignores_reversal: bool
    reversal_fatal: bool
    tail_fatal: bool
    starve_steps: int
    starve_per_length: int
    allowance: int
    allowance_per_food: int
    max_steps: int


class Snake:
    """The numbers that describe one game: the fields of a record in an array."""

    head: int
    food: int  # the head's cell once the board is full
    heading: int
    length: int
    score: int
    steps: int
    hunger: int  # steps since the last food
    ending: int
    front: int  # the head's place in the ring
    vacated: int  # the cell that the tail left in the last move, or NONE
    clock: int  # up by 1 for each move and by more for a new position, which tells a sense if its memory is current
    listed: int  # the length of the list of free cells, or NONE while there is no list
    agent_key: int  # the key of the agent's own random stream


SNAKE = record_dtype(Snake)


@compiled
class Position(NamedTuple):
    board: Graph
    rules: Limits
    record: np.ndarray  # [1] the Snake: Numba can't return a tuple that holds a bare record
    ring: np.ndarray  # [power of two] the body's cells, from the head at `front` backwards
    slots: np.ndarray  # [cell] its place in the ring; ~(its place in `free`); or SOLID, as is one extra at the end
    free: np.ndarray  # [n] the cells that the snake is not on; kept only on a crowded board

    @property
    def snake(self) -> Snake:
        return self.record[0]

    def segment(self, age: int) -> int:
        """The cell of the body that is `age` behind the head."""
        return self.ring[(self.snake.front - age) & (len(self.ring) - 1)]

    def tail(self) -> int:
        return self.segment(self.snake.length - 1)

    def is_body(self, cell: int) -> bool:
        return self.slots[cell] >= 0

    def age(self, cell: int) -> int:
        """How far a cell of the body is behind the head."""
        return (self.snake.front - self.slots[cell]) & (len(self.ring) - 1)

    def food_offset(self, axis: int) -> int:
        board = self.board
        offset = board.coordinates[self.snake.food, axis] - board.coordinates[self.snake.head, axis]
        return board.shorter_way(offset, axis)

    def is_reversal(self, action: int) -> bool:
        return action == self.board.opposite(self.snake.heading)

    def effect(self, action: int) -> int:
        """The move that is made when `action` is asked for."""
        return self.snake.heading if self.rules.ignores_reversal and self.is_reversal(action) else action

    def collision(self, move: int) -> int:
        """The ending that making `move` would bring, or PLAYING."""
        target = self.board.neighbours[self.snake.head, move]
        if target == WALL:
            return Ending.WALL.value
        if self.is_body(target) and (self.rules.tail_fatal or target != self.tail()):
            return Ending.BODY.value
        if self.rules.reversal_fatal and self.snake.length > 1 and self.is_reversal(move):
            return Ending.BODY.value
        return Ending.PLAYING.value

    def has_crashed(self) -> bool:
        return self.snake.ending == Ending.WALL.value or self.snake.ending == Ending.BODY.value

    def is_fatal(self, action: int) -> bool:
        return self.collision(self.effect(action)) != Ending.PLAYING.value

"""The game as a user's sense sees it. Unlike the engine's own methods, these check their arguments."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, WALL, Position
from snakelab.jit import compiled, inlined
from snakelab.jit.foreign import add_text_method
from snakelab.jit.members import add_method
from snakelab.senses.sense import Sensor


@inlined
def _below(value: int, count: int) -> int:
    if not 0 <= value < count:
        raise IndexError("a cell, action or axis is out of range")
    return value


@compiled
class View(NamedTuple):
    """Cells are cell numbers. A wall or an obstacle is cell -1."""

    position: Position
    head: int
    food: int
    heading: int
    length: int
    score: int
    steps: int
    hunger: int
    open_cells: int
    actions: int
    shape: np.ndarray  # a copy, which the sense may change
    borrowed: tuple  # the sensors of the senses that it observes
    memory: np.ndarray  # theirs

    def neighbour(self, cell: int, action: int) -> int:
        """Where an action leads from a cell."""
        neighbours = self.position.board.neighbours
        return WALL if cell == WALL else neighbours[_below(cell, len(neighbours)), _below(action, self.actions)]

    def coordinate(self, cell: int, axis: int) -> int:
        coordinates = self.position.board.coordinates
        return coordinates[_below(cell, len(coordinates)), _below(axis, len(self.shape))]

    def food_offset(self, axis: int) -> int:
        """From the head to the food, the shorter way round on a wrapping board."""
        return self.position.food_offset(_below(axis, len(self.shape)))

    def is_fatal(self, action: int) -> bool:
        return self.position.is_fatal(_below(action, self.actions))

    def is_body(self, cell: int) -> bool:
        return cell != WALL and self.position.is_body(_below(cell, len(self.position.board.neighbours)))

    def age(self, cell: int) -> int:
        """How far behind the head a cell of the body is, or -1 for any other cell."""
        return self.position.age(cell) if self.is_body(cell) else NONE

    def segment(self, age: int) -> int:
        """The cell of the body that is `age` behind the head, or -1 if the snake is not that long."""
        return self.position.segment(age) if 0 <= age < self.length else NONE


VIEW_NAMES = [*({name for name in vars(View) if name[0] != "_"} - {"position", "borrowed", "memory"}), "observe"]


class Borrowed(NamedTuple):
    """A sense that a user's sense observes."""

    sensor: Sensor
    inputs: int
    start: int  # of its part of the memory
    end: int


def _observer(index: int) -> Callable[[View], np.ndarray]:
    def observe(view: View) -> np.ndarray:
        sensor, inputs, start, end = view.borrowed[index]
        out = np.empty(inputs, np.float32)
        sensor.observe(view.position, view.memory[start:end], out)
        return out

    return observe


def viewer(senses: Sequence[str], **methods: Callable[..., None]) -> Callable[[Position, tuple, np.ndarray], View]:
    """What makes a View whose `observe` knows these senses. The memory starts with room for the board's shape."""
    cls = type("View", (View,), {})
    for name, method in methods.items():
        add_method(cls, name, method)
    observers = {name: _observer(index) for index, name in enumerate(senses)}
    add_text_method(cls, "observe", observers, "give game.observe the name of another sense, as a constant like 'rays'")

    @inlined
    def view_of(game: Position, borrowed: tuple, memory: np.ndarray) -> View:
        snake, board = game.snake, game.board
        shape = memory[: len(board.shape)]
        for axis in range(len(shape)):
            shape[axis] = board.shape[axis]
        counts = snake.heading, snake.length, snake.score, snake.steps, snake.hunger, len(board.open_cells)
        return cls(game, snake.head, snake.food, *counts, 2 * len(shape), shape, borrowed, memory)

    return view_of

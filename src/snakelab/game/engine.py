"""The one tick. Training, evaluation, replays and people's own games all move through `move`."""

from typing import NamedTuple

import numpy as np

from snakelab.game.board import Graph
from snakelab.game.position import NONE, Ending, Limits, Position
from snakelab.game.state import State
from snakelab.game.streams import branch, draw
from snakelab.jit import compiled, inlined

_HEADING, _PLACE, _FOOD, _AGENT = range(4)  # the streams under a game's key


@inlined
def move(game: Position, action: int) -> bool:
    """Make one move, and say whether a new food is needed."""
    snake, rules = game.snake, game.rules
    action = game.effect(action)
    snake.ending = game.collision(action)
    snake.heading = action
    snake.steps += 1
    if snake.ending != Ending.PLAYING.value:
        return False

    snake.hunger += 1
    snake.clock += 1
    snake.vacated = NONE
    target = game.board.neighbours[snake.head, action]
    ate = target == snake.food
    if ate:
        snake.length += 1
        snake.score += 1
        snake.hunger = 0
        if snake.listed != NONE:
            snake.listed -= 1
            _swap_free(game, target, game.free[snake.listed])
    else:
        tail = game.tail()
        snake.vacated = tail
        if snake.listed == NONE:
            game.slots[tail] = NONE
        elif tail != target:
            _swap_free(game, target, tail)
    _advance_head(game, target)

    if snake.length == len(game.board.open_cells):
        snake.ending = Ending.WON.value
        return False
    if snake.hunger >= rules.starve_steps + rules.starve_per_length * snake.length:
        snake.ending = Ending.STARVED.value
    elif snake.steps >= min(rules.max_steps, rules.allowance + rules.allowance_per_food * snake.score):
        snake.ending = Ending.STEP_LIMIT.value
    return ate


@inlined
def _advance_head(game: Position, cell: int) -> None:
    snake = game.snake
    front = (snake.front + 1) & (len(game.ring) - 1)
    snake.front = front
    snake.head = cell
    game.ring[front] = cell
    game.slots[cell] = front


@inlined
def _swap_free(game: Position, taken: int, freed: int) -> None:
    """Give the place that `taken` has in the list of free cells to `freed`."""
    game.free[~game.slots[taken]] = freed
    game.slots[freed] = game.slots[taken]


@inlined
def place_food(game: Position, key: int) -> None:
    """Put the food on a uniform free cell, in constant time.

    While a quarter of the board is free, drawing until a free cell comes up takes four draws at most on
    average. Past that the free cells are listed, once, and `move` keeps the list. So a short game on a
    huge board never touches most of its cells.
    """
    snake, cells = game.snake, game.board.open_cells
    stream = branch(branch(key, _FOOD), snake.score)
    if snake.listed == NONE and 4 * snake.length > 3 * len(cells):
        snake.listed = 0
        for cell in cells:
            if not game.is_body(cell):
                game.free[snake.listed] = cell
                game.slots[cell] = ~snake.listed
                snake.listed += 1
    if snake.listed != NONE:
        snake.food = game.free[draw(stream, 0, snake.listed)]
        return
    attempt = 0
    while True:
        cell = cells[draw(stream, attempt, len(cells))]
        if not game.is_body(cell):
            snake.food = cell
            return
        attempt += 1


@inlined
def clear(game: Position, heading: int) -> None:
    """Take the snake off the board and zero the counts, ready for `grow`."""
    snake = game.snake
    for age in range(snake.length):
        game.slots[game.segment(age)] = NONE
    snake.length = snake.score = snake.steps = snake.hunger = 0
    snake.vacated = snake.listed = NONE
    snake.heading = heading
    snake.ending = Ending.PLAYING.value
    snake.clock += 2


@inlined
def grow(game: Position, cell: int) -> None:
    game.snake.length += 1
    _advance_head(game, cell)


class Starts(NamedTuple):
    """Where games may begin."""

    headings: np.ndarray  # [n, 3] a heading, and the first index and the count of its tails
    tails: np.ndarray  # [n] cells from which the snake can be laid out straight


@compiled
class Games(NamedTuple):
    """Any number of games on one board."""

    board: Graph
    rules: Limits
    starts: Starts
    state: State

    def at(self, i: int) -> Position:
        state = self.state
        return Position(self.board, self.rules, state.snakes[i], state.rings[i], state.slots[i], state.free[i])

    def begin(self, i: int, key: int) -> None:
        game, headings = self.at(i), self.starts.headings
        heading, first, count = headings[draw(key, _HEADING, len(headings))]
        cell = self.starts.tails[first + draw(key, _PLACE, count)]
        clear(game, heading)
        for _ in range(self.rules.start_length):
            grow(game, cell)
            cell = self.board.neighbours[cell, heading]
        self.state.keys[i] = key
        game.snake.agent_key = branch(key, _AGENT)
        place_food(game, key)

    def tick(self, i: int, action: int) -> None:
        game = self.at(i)
        if move(game, action):
            place_food(game, self.state.keys[i])

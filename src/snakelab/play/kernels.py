"""The engine's entry points for one game that Python steps."""

import numpy as np

from snakelab.game import Ending, Games, State, clear, grow, move, place_food
from snakelab.jit import fixed_kernel, kernel
from snakelab.senses.sense import Sensor

DRAW = -1
"""In place of a cell for the food: the game's own stream chooses."""


@fixed_kernel
def begin(games: Games, key: int, clock: int) -> None:
    games.at(0).snake.clock = clock
    games.begin(0, key)


@fixed_kernel
def step(games: Games, action: int, food: int) -> None:
    game = games.at(0)
    if move(game, action):
        if food == DRAW:
            place_food(game, games.state.keys[0])
        else:
            game.snake.food = food


@kernel
def follow(games: Games, moves: np.ndarray, foods: np.ndarray, until_food: bool) -> None:
    snake = games.at(0).snake
    first = snake.score
    foods[0] = snake.food
    for action in moves:
        if snake.ending != Ending.PLAYING.value or (until_food and snake.score > first):
            return
        games.tick(0, action)
        foods[snake.score - first] = snake.food


@fixed_kernel
def survey(games: Games, offsets: np.ndarray) -> int:
    game, bits = games.at(0), 0
    for axis in range(len(offsets)):
        offsets[axis] = game.food_offset(axis)
    for action in range(2 * len(offsets)):
        bits |= game.is_fatal(action) << action
    return bits


@kernel
def arrange(games: Games, body: np.ndarray, heading: int, food: int) -> None:
    game = games.at(0)
    clear(game, heading)
    for age in range(len(body) - 1, -1, -1):
        grow(game, body[age])
    if food == DRAW:
        place_food(game, games.state.keys[0])
    else:
        game.snake.food = food


@fixed_kernel
def copy(target: State, source: State, i: int, number: int, clock: int) -> None:
    target.snake(0).clock = clock
    target.copy_from(0, source, i, number)


@kernel
def observe(games: Games, sensor: Sensor, memory: np.ndarray, out: np.ndarray) -> None:
    sensor.observe(games.at(0), memory, out)

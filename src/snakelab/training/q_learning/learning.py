"""The compiled learning step."""

from typing import NamedTuple

import numpy as np

from snakelab.agents import state_number
from snakelab.arena.batch import Batch
from snakelab.game import Ending, draw, uniform
from snakelab.jit import inlined, kernel


class Learner(NamedTuple):
    table: np.ndarray  # [state, choice]
    visits: np.ndarray  # [state] the moves made from it
    codes: np.ndarray  # see state_codes
    inputs: np.ndarray
    learning_rate: float
    discount: float


@inlined
def _state(batch: Batch, learner: Learner) -> int:
    batch.sense(0, learner.inputs)
    return state_number(learner.codes, learner.inputs)


@inlined
def _best(table: np.ndarray, state: int) -> int:
    best = 0
    for choice in range(1, table.shape[1]):
        if table[state, choice] > table[state, best]:
            best = choice
    return best


@kernel
def learn(batch: Batch, learner: Learner, epsilon: float, moves: int) -> int:
    """Make up to `moves` moves of one game, beginning a new one if the last is over. Returns how many."""
    snake, table = batch.at(0).snake, learner.table
    if snake.ending != Ending.PLAYING.value or snake.length == 0:
        batch.restart(0)
    state = _state(batch, learner)
    for made in range(moves):
        explores = uniform(snake.agent_key, 2 * snake.steps) < epsilon
        choice = draw(snake.agent_key, 2 * snake.steps + 1, table.shape[1]) if explores else _best(table, state)
        target = batch.act(0, choice)
        next_state = _state(batch, learner)
        if snake.ending == Ending.PLAYING.value or snake.ending == Ending.STEP_LIMIT.value:
            target += learner.discount * table[next_state, _best(table, next_state)]
        table[state, choice] += learner.learning_rate * (target - table[state, choice])
        learner.visits[state] += 1
        state = next_state
        if snake.ending != Ending.PLAYING.value:
            return made + 1
    return moves

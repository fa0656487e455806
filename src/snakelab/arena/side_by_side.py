"""Games on the batch stepper, for whatever chooses the moves of many games at once."""

from collections.abc import Callable, Iterator

import numpy as np

from snakelab.agents import Agent
from snakelab.arena.stepper import REST, Stepper
from snakelab.game import World

_AT_ONCE = 1024
_CELLS_AT_ONCE = 2**24

Finished = tuple[int, tuple[int, int, int], bytearray]
"""A game's number; its score, steps and ending; and its moves, if they are kept."""

Choose = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From some games' observations, headings and masks of safe moves, to the choice in each."""


def side_by_side(
    agent: Agent, world: World, series: int, games: range, choose: Choose, *, flat: bool = True, recording: bool = False
) -> Iterator[Finished]:
    """In the order that they end. A place that comes free takes the next game."""
    count = max(min(len(games), _AT_ONCE, _CELLS_AT_ONCE // world.board.size), 1)
    options = {"sense": agent.sense, "relative": agent.moves.relative, "flat": flat, **vars(world)}
    stepper = Stepper(count, **options)
    stepper.batch.options[:] = agent.moves.options(world.board)
    batch, headings = stepper.batch, stepper.batch.games.state.column("heading")
    numbers, active, begun = games.start + np.arange(count), np.ones(count, bool), games.start + count
    moves = [bytearray() for _ in range(count)]
    batch.series[:], batch.numbers[:] = series, numbers
    observations = stepper.restart()
    while len(playing := np.flatnonzero(active)):
        stepper.choices[:] = REST
        stepper.choices[playing] = choose(observations[playing], headings[playing], stepper.masks[playing])
        observations = stepper.step()
        for i in playing if recording else ():
            moves[i].append(headings[i])
        ended = active & (stepper.endings != 0)
        for i in np.flatnonzero(ended):
            yield int(numbers[i]), (stepper.scores[i], stepper.steps[i], stepper.endings[i]), moves[i]
            active[i], numbers[i], batch.numbers[i], moves[i] = begun < games.stop, begun, begun, bytearray()
            begun += 1
        if (ended & active).any():
            observations = stepper.restart(ended & active)

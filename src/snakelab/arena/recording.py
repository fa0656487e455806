"""Turning evaluation games into records."""

from collections.abc import Iterator

import numpy as np

from snakelab.arena.arena import Arena
from snakelab.arena.loop import Trace
from snakelab.errors import InputError
from snakelab.game.match import Match
from snakelab.game.record import Record
from snakelab.game.streams import Purpose, series
from snakelab.game.world import World

_MOVES_AT_ONCE = 2**24


def record_of(world: World, seed: int, number: int, moves: np.ndarray) -> Record:
    """The record of a finished game, from the moves that were made in it."""
    game = Match(world=world, seed=seed, number=number)
    body, heading = game.body_cells.tolist(), game.heading
    foods = game.follow(moves)
    if game.steps != len(moves) or not game.over:
        raise InputError("The game went differently when it was played again. A sense must not be random.")
    return Record.model_construct(
        board=world.board,
        rules=world.rules,
        seed=seed,
        number=number,
        body=body,
        heading=heading,
        foods=foods,
        moves=moves.tolist(),
        score=game.score,
        ending=game.ending,  # type: ignore[arg-type]
    )


def records_of(arena: Arena, seed: int, steps: np.ndarray, first: int = 0) -> Iterator[Record]:
    """Play the same games again, keeping their moves now that their lengths are known."""
    ends = np.cumsum(steps)
    starts = ends - steps
    begin = 0
    while begin < len(ends):
        end = max(int(np.searchsorted(ends, starts[begin] + _MOVES_AT_ONCE)), begin + 1)
        trace = Trace(
            starts[begin:end] - starts[begin], steps[begin:end], np.zeros(ends[end - 1] - starts[begin], np.uint8)
        )
        arena.play(series(seed, Purpose.EVALUATION), end - begin, first=first + begin, trace=trace)
        for number, moves in enumerate(np.split(trace.moves, trace.starts[1:]), first + begin):
            yield record_of(arena.world, seed, number, moves)
        begin = end

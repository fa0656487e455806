"""The compiled loop that fuses sense, decider and tick. Every thread runs it, and they share out the games."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from snakelab.agents.player import Player
from snakelab.game.engine import Games
from snakelab.game.position import NONE, Ending
from snakelab.game.streams import branch
from snakelab.jit import intrinsic, kernel


class Schedule(NamedTuple):
    """Job j is game j % games of genome j // games."""

    genomes: np.ndarray  # [genome, gene]
    games: int
    series: int  # the key under which the games are numbered
    first: int  # the number of the first game
    shared: bool  # every genome plays the same games
    batch: int  # the jobs that a thread takes at once
    taken: np.ndarray  # [1] the jobs taken so far
    stop: np.ndarray  # [1] set to abandon the work


class Outcomes(NamedTuple):
    """One value for each game."""

    scores: np.ndarray
    steps: np.ndarray
    endings: np.ndarray


def new_outcomes(games: int) -> Outcomes:
    return Outcomes(np.zeros(games, np.int64), np.zeros(games, np.int64), np.zeros(games, np.uint8))


class Trace(NamedTuple):
    """Room for every move, if `starts` isn't empty."""

    starts: np.ndarray  # [job] where its moves begin
    lengths: np.ndarray  # [job] how many there is room for
    moves: np.ndarray


@intrinsic
def _take(_: Any, counter: Any, count: Any) -> Any:
    """Add to a counter that other threads add to, and return what it was."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = context.make_array(counter)(context, builder, args[0]).data
        return builder.atomic_rmw("add", pointer, args[1], "monotonic")

    return types.int64(counter, types.int64), emit


@intrinsic
def _peek(_: Any, flag: Any) -> Any:
    """Read a flag that another thread sets."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(context.make_array(flag)(context, builder, args[0]).data, "monotonic", 8)

    return types.int64(flag), emit


@kernel
def play(games: Games, player: Player, schedule: Schedule, outcomes: Outcomes, trace: Trace) -> None:
    game = games.at(0)
    jobs, adopted = len(outcomes.scores), NONE
    while True:
        first = _take(schedule.taken, schedule.batch)
        if first >= jobs:
            return
        for job in range(first, min(first + schedule.batch, jobs)):
            genome, turn = divmod(job, schedule.games)
            if genome != adopted:
                player.decider.adopt(schedule.genomes[genome])
                adopted = genome
            games.begin(0, branch(schedule.series, schedule.first + (turn if schedule.shared else job)))
            while game.snake.ending == Ending.PLAYING.value:
                if _peek(schedule.stop):
                    return
                games.tick(0, player.choose(game))
                if len(trace.starts) and game.snake.steps <= trace.lengths[job]:
                    trace.moves[trace.starts[job] + game.snake.steps - 1] = game.snake.heading
            outcomes.scores[job] = game.snake.score
            outcomes.steps[job] = game.snake.steps
            outcomes.endings[job] = game.snake.ending

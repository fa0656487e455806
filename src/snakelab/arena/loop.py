"""The compiled loop that fuses sense, decider and tick. Every thread runs it, and they share out the games."""

from typing import NamedTuple

import numpy as np

from snakelab.agents import Parameters, Player
from snakelab.game import NONE, Ending, Games, branch
from snakelab.jit import kernel
from snakelab.jit.intrinsics import atomic_add, atomic_load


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


class MoveLog(NamedTuple):
    """Room for every move, if `starts` isn't empty."""

    starts: np.ndarray  # [job] where its moves begin
    lengths: np.ndarray  # [job] how many there is room for
    moves: np.ndarray


@kernel
def play(
    games: Games, player: Player, parameters: Parameters, schedule: Schedule, outcomes: Outcomes, log: MoveLog
) -> None:
    game = games.at(0)
    jobs, loaded = len(outcomes.scores), NONE
    while True:
        first = atomic_add(schedule.taken, schedule.batch)
        if first >= jobs:
            return
        for job in range(first, min(first + schedule.batch, jobs)):
            genome, turn = divmod(job, schedule.games)
            if genome != loaded:
                parameters.load(schedule.genomes[genome])
                loaded = genome
            games.begin(0, branch(schedule.series, schedule.first + (turn if schedule.shared else job)))
            while game.snake.ending == Ending.PLAYING.value:
                if atomic_load(schedule.stop):
                    return
                games.tick(0, player.choose(game))
                if len(log.starts) and game.snake.steps <= log.lengths[job]:
                    log.moves[log.starts[job] + game.snake.steps - 1] = game.snake.heading
            outcomes.scores[job] = game.snake.score
            outcomes.steps[job] = game.snake.steps
            outcomes.endings[job] = game.snake.ending

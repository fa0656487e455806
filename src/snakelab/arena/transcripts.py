"""Games written out move by move: what was sensed, what was done, and what it earned.

The games are first played for their moves alone. Then their lengths are known, so replaying them writes each
observation once, straight into its place, whatever kind of agent made the moves.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from snakelab.arena.arena import Arena
from snakelab.arena.batch import Batch
from snakelab.arena.loop import MoveLog, Outcomes
from snakelab.errors import InputError
from snakelab.game import NONE
from snakelab.jit import kernel

_LOG_BYTES = 2**25
_FIRST_GAMES = 16  # for each worker, to learn how long a game is


class Dataset(NamedTuple):
    """A row for each move, game after game."""

    observations: np.ndarray  # before the move
    actions: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray  # the move won or died
    truncated: np.ndarray  # the move starved or reached the step limit
    games: np.ndarray  # the number of its game

    def __repr__(self) -> str:
        return (
            f"<Dataset of {len(self.actions):,} moves in {self.games[-1] + 1:,} games, "
            f"with observations of shape {self.observations.shape[1:]}>"
        )


@kernel
def _close_up(log: MoveLog, steps: np.ndarray, moves: np.ndarray) -> None:
    row = 0
    for game in range(len(steps)):
        for step in range(steps[game]):
            moves[row] = log.moves[log.starts[game] + step]
            row += 1


def logged_games(arena: Arena, series: int, games: int) -> Iterator[tuple[Outcomes, np.ndarray]]:
    """Some games at a time, with all their moves. Where a game outgrows its room in the log, they are played again."""
    first, most, room = 0, _FIRST_GAMES * arena.workers, min(arena.world.board.cells**2, _LOG_BYTES // arena.workers)
    spare = np.empty(_LOG_BYTES, np.uint8)
    while first < games:
        count = min(max(_LOG_BYTES // room, 1), games - first, most)
        log = MoveLog(np.arange(count) * room, np.full(count, min(room, _LOG_BYTES)), spare)
        outcomes = Outcomes(*(row[0] for row in arena.play(series, count, first=first, log=log)))
        steps, moves = outcomes.steps, np.empty(outcomes.steps.sum(), np.uint8)
        if (steps > log.lengths).any():
            arena.play(series, count, first=first, log=MoveLog(np.cumsum(steps) - steps, steps, moves))
        else:
            _close_up(log, steps, moves)
        yield outcomes, moves
        first, most, room = first + count, 16 * most, max(8 * int(steps.max()), room * bool(first))


@kernel
def _replay(
    batch: Batch, choices: np.ndarray, bounds: np.ndarray, moves: np.ndarray, out: Dataset, first: int, last: int
) -> int:
    """`choices` is [heading, action]. Returns the first game with a move that is no choice, or NONE."""
    batch.numbers[0] = first
    for game in range(first, last):
        batch.restart(0)
        for row in range(bounds[game], bounds[game + 1]):
            choice = choices[batch.at(0).snake.heading, moves[row]]
            if choice == NONE:
                return game
            batch.sense(0, out.observations[row])
            out.actions[row], out.games[row] = choice, game
            out.rewards[row] = batch.act(0, choice)
    return NONE


def transcribe(batches: list[Batch], steps: np.ndarray, moves: np.ndarray, out: Dataset) -> None:
    """Fill in all but the endings. Each batch has one game of the series that was played, and a thread of its own."""
    options, bounds = batches[0].options, np.concatenate([[0], np.cumsum(steps)])
    choices = np.full((len(options), len(options)), NONE)
    np.put_along_axis(choices, options, np.arange(options.shape[1]), axis=1)
    shares = np.searchsorted(bounds, np.linspace(0, len(moves), len(batches) + 1)).tolist()
    with ThreadPoolExecutor(len(batches)) as pool:
        work = zip(batches, shares, shares[1:], strict=False)
        for game in pool.map(lambda each: _replay(each[0], choices, bounds, moves, out, *each[1:]), work):
            if game != NONE:
                raise InputError(f"In game {game} the agent turned right round, which no relative move does.")

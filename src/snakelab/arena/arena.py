"""Running the compiled loop on all cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import NamedTuple, Self

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.player import Player
from snakelab.arena.loop import Outcomes, Schedule, Trace, new_outcomes, play
from snakelab.errors import require_range
from snakelab.game.engine import Games
from snakelab.game.world import World
from snakelab.jit import scratch
from snakelab.senses.custom import blaming_users_sense

MAX_WORKERS = 256
_NO_TRACE = Trace(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))
_POLL_SECONDS = 0.1

Progress = Callable[[int], None]
"""Is told from time to time how many games are finished."""


class Contest(NamedTuple):
    """`games` games for each genome, numbered from `first` under the key `series`."""

    world: World
    genomes: np.ndarray  # [genome, gene]
    games: int
    series: int
    first: int
    shared: bool  # every genome plays the same games


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Arena:
    """Plays games of one agent, or of other genes for its decider. Results don't depend on `workers`."""

    def __init__(self, agent: Agent, world: World, workers: int | None = None) -> None:
        workers = min(available_cores(), MAX_WORKERS) if workers is None else workers
        require_range("The number of workers", workers, 1, MAX_WORKERS)
        world.require_an_end()
        self.agent, self.world, self.workers = agent, world, workers
        self._seats: dict[World, list[tuple[Games, Player]]] = {}
        self._seats_in(world)
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="snakelab")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def _seats_in(self, world: World) -> list[tuple[Games, Player]]:
        if world not in self._seats:
            self._seats[world] = [(world.games(1), self.agent.player(world.board)) for _ in range(self.workers)]
        return self._seats[world]

    def play(
        self,
        series: int,
        games: int,
        *,
        world: World | None = None,
        first: int = 0,
        genomes: np.ndarray | None = None,
        shared: bool = False,
        trace: Trace | None = None,
        progress: Progress | None = None,
    ) -> Outcomes:
        """Play `games` games for each genome. The outcomes have a row for each."""
        genomes = self.agent.decider.genes[None] if genomes is None else genomes
        outcomes = self.hold(Contest(world or self.world, genomes, games, series, first, shared), trace, progress)
        return Outcomes(*(values.reshape(len(genomes), games) for values in outcomes))

    def hold(self, contest: Contest, trace: Trace | None = None, progress: Progress | None = None) -> Outcomes:
        """Play a contest's games, and give their outcomes genome after genome. Only this differs on a cluster."""
        jobs = len(contest.genomes) * contest.games
        outcomes = new_outcomes(jobs)
        schedule = Schedule(
            # A cluster's genes arrive in 32 bits and read-only, and are played as they lie.
            contest.genomes if contest.genomes.dtype == np.float32 else np.require(contest.genomes, float, ["C", "W"]),
            *contest[2:],
            batch=min(max(jobs // (256 * self.workers), 1), 64),
            taken=scratch(1, np.int64),
            stop=scratch(1, np.int64),
        )
        calls = [(*seat, schedule, outcomes, trace or _NO_TRACE) for seat in self._seats_in(contest.world)[: jobs or 1]]
        try:
            self.run(play, calls, progress and (lambda: progress(int(np.count_nonzero(outcomes.endings)))))
        finally:
            schedule.stop[0] = 1
        return outcomes

    def run(
        self, kernel: Callable[..., None], calls: Iterable[tuple], meanwhile: Callable[[], None] | None = None
    ) -> None:
        """Call a kernel on the workers, once with each tuple of arguments.

        This thread only waits, so that Ctrl-C reaches it at once, however long a game is.
        """
        unfinished = {self._pool.submit(kernel, *arguments) for arguments in calls}
        while unfinished:
            finished, unfinished = wait(unfinished, _POLL_SECONDS, FIRST_EXCEPTION)
            with blaming_users_sense(self.agent.sense):
                for future in finished:
                    future.result()
            if unfinished and meanwhile:
                meanwhile()

    def warm_up(self) -> None:
        """Compile the loop, or load it, so that the next call spends its time on playing."""
        self.play(0, 0)

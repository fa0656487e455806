"""Running the compiled loop on all cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Self

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.arena.loop import Outcomes, Schedule, Trace, new_outcomes, play
from snakelab.errors import require_range
from snakelab.game.world import World
from snakelab.jit import scratch
from snakelab.senses.custom import blaming_users_sense

MAX_WORKERS = 256
_NO_TRACE = Trace(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))
_POLL_SECONDS = 0.1

Progress = Callable[[int], None]
"""Is told from time to time how many games are finished."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Arena:
    """Plays games of one agent, or of other genes for its decider. Results don't depend on `workers`."""

    def __init__(self, agent: Agent, world: World, workers: int | None = None) -> None:
        workers = min(available_cores(), MAX_WORKERS) if workers is None else workers
        require_range("The number of workers", workers, 1, MAX_WORKERS)
        world.require_an_end()
        self.agent, self.world, self.workers = agent, world, workers
        self._seats = [(world.games(1), agent.player(world.board)) for _ in range(workers)]
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="snakelab")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def play(
        self,
        series: int,
        games: int,
        *,
        first: int = 0,
        genomes: np.ndarray | None = None,
        shared: bool = False,
        trace: Trace = _NO_TRACE,
        progress: Progress | None = None,
    ) -> Outcomes:
        """Play `games` games for each genome. The outcomes have a row for each."""
        genomes = np.require(
            self.agent.decider.genes[None] if genomes is None else genomes, np.float64, ["C", "W", "A"]
        )
        jobs = len(genomes) * games
        outcomes = new_outcomes(jobs)
        batch = min(max(jobs // (256 * len(self._seats)), 1), 64)
        schedule = Schedule(genomes, games, series, first, shared, batch, scratch(1, np.int64), scratch(1, np.int64))
        calls = [(*seat, schedule, outcomes, trace) for seat in self._seats[: jobs or 1]]
        try:
            self.run(play, calls, progress and (lambda: progress(int(np.count_nonzero(outcomes.endings)))))
        finally:
            schedule.stop[0] = 1
        return Outcomes(*(values.reshape(len(genomes), games) for values in outcomes))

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

"""Running the compiled loop on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import NamedTuple, Self

import numpy as np

from snakelab.agents import Agent, Parameters, Player
from snakelab.arena.loop import MoveLog, Outcomes, Schedule, new_outcomes, play
from snakelab.errors import require_range
from snakelab.game import Games, Purpose, World, series
from snakelab.jit import read_only, scratch

MAX_WORKERS = 256
_NO_LOG = MoveLog(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))
_POLL_SECONDS = 0.1
_MOVES_AT_ONCE = 2**24
Progress = Callable[[int], None]
"""Is told from time to time how many games are finished."""


class Workload(NamedTuple):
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
        self._players: dict[World, list[tuple[Games, Player, Parameters]]] = {}
        self._players_in(world)
        self.blame = agent.blame
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="snakelab")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def _players_in(self, world: World) -> list[tuple[Games, Player, Parameters]]:
        if world not in self._players:
            self._players[world] = [(world.games(1), *self.agent.compile(world.board)) for _ in range(self.workers)]
        return self._players[world]

    def play(
        self,
        series: int,
        games: int,
        *,
        world: World | None = None,
        first: int = 0,
        genomes: np.ndarray | None = None,
        shared: bool = False,
        log: MoveLog | None = None,
        progress: Progress | None = None,
    ) -> Outcomes:
        """Play `games` games for each genome. The outcomes have a row for each."""
        genomes = self.agent.decider.genes[None] if genomes is None else genomes
        outcomes = self.play_workload(
            Workload(world or self.world, genomes, games, series, first, shared), log, progress
        )
        return Outcomes(*(values.reshape(len(genomes), games) for values in outcomes))

    def play_workload(
        self, workload: Workload, log: MoveLog | None = None, progress: Progress | None = None
    ) -> Outcomes:
        """Play a workload's games, and give their outcomes genome after genome. Only this differs on a cluster."""
        jobs = len(workload.genomes) * workload.games
        outcomes = new_outcomes(jobs)
        schedule = Schedule(
            read_only(np.ascontiguousarray(workload.genomes)),
            *workload[2:],
            batch=min(max(jobs // (256 * self.workers), 1), 64),
            taken=scratch(1, np.int64),
            stop=scratch(1, np.int64),
        )
        calls = [(*each, schedule, outcomes, log or _NO_LOG) for each in self._players_in(workload.world)[: jobs or 1]]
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
            with self.blame:
                for future in finished:
                    future.result()
            if unfinished and meanwhile:
                meanwhile()

    def evaluate(self, seed: int, games: int, progress: Progress | None = None) -> Outcomes:
        """The agent's own results in the first evaluation games of a seed."""
        return Outcomes(*(row[0] for row in self.play(series(seed, Purpose.EVALUATION), games, progress=progress)))

    def moves_of(self, seed: int, steps: np.ndarray) -> Iterator[np.ndarray]:
        """Play evaluation games again, keeping their moves now that their lengths are known."""
        ends = np.cumsum(steps)
        starts, begin = ends - steps, 0
        while begin < len(ends):
            end = max(int(np.searchsorted(ends, starts[begin] + _MOVES_AT_ONCE)), begin + 1)
            room = np.zeros(ends[end - 1] - starts[begin], np.uint8)
            log = MoveLog(starts[begin:end] - starts[begin], steps[begin:end], room)
            self.play(series(seed, Purpose.EVALUATION), end - begin, first=begin, log=log)
            yield from np.split(room, log.starts[1:])
            begin = end

    def warm_up(self) -> None:
        """Compile the loop, or load it, so that the next call spends its time on playing."""
        self.play(0, 0)

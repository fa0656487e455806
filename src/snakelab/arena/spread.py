"""An arena whose games are played on a Ray cluster. Each game has its own stream, so results are the same."""

import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.network import Network
from snakelab.arena import cluster
from snakelab.arena.arena import Arena, Contest, Progress
from snakelab.arena.loop import Outcomes, Trace, new_outcomes
from snakelab.game.world import World
from snakelab.senses.custom import mark_again, marked

_SHARES_PER_CORE = 3
_TRIFLING_SECONDS = 0.1  # A validation this short stays at home.
_BRIEF_SECONDS = 1  # A contest this short loses more by each task than it gains by being shared out evenly.


@lru_cache(maxsize=4)
def _arena(players: bytes) -> Arena:
    agent, world, *sense = pickle.loads(players)  # From the driver of this job, never from a file.
    mark_again(*sense)
    return Arena(agent, world, 1)


def _play_share(players: bytes, contest: Contest) -> Outcomes:
    return _arena(players).hold(contest)


def _shares(contest: Contest, count: int) -> Iterator[tuple[slice, Contest]]:
    """Parts of a contest, each with its jobs: some genomes each, or some games of the only one."""
    genomes, games = len(contest.genomes), contest.games
    whole = games if genomes == 1 else genomes
    for start, end in pairwise(np.linspace(0, whole, min(count, whole) + 1).astype(int).tolist()):
        if genomes == 1:
            yield slice(start, end), contest._replace(games=end - start, first=contest.first + start)
        else:
            first = contest.first + start * games * (not contest.shared)
            yield slice(start * games, end * games), contest._replace(genomes=contest.genomes[start:end], first=first)


class SpreadArena(Arena):
    """Recording games, and kernels that trainers run, stay on this machine's threads."""

    def __init__(self, agent: Agent, world: World, workers: int | None = None) -> None:
        super().__init__(agent, world, workers)
        self._players = cluster.packed(agent, world, *marked(agent.sense))
        self._seconds: dict[tuple[World, int, int], float] = {}  # of the latest contest of each world and size

    def hold(self, contest: Contest, trace: Trace | None = None, progress: Progress | None = None) -> Outcomes:
        kind, start = (contest.world, len(contest.genomes), contest.games), time.monotonic()
        before = self._seconds.get(kind, _BRIEF_SECONDS)
        if trace is not None or (len(contest.genomes) == 1 and before < _TRIFLING_SECONDS):
            outcomes = super().hold(contest, trace, progress)
        else:
            outcomes = self._spread(contest, 1 if before < _BRIEF_SECONDS else _SHARES_PER_CORE, progress)
        self._seconds[kind] = time.monotonic() - start
        return outcomes

    def _send(self, contest: Contest) -> Any:
        if isinstance(self.agent.decider, Network):  # It plays in 32 bits, so half the bytes lose nothing.
            contest = contest._replace(genomes=contest.genomes.astype(np.float32))
        return cluster.submit(_play_share, self._players, contest)

    def _spread(self, contest: Contest, per_core: int, progress: Progress | None) -> Outcomes:
        outcomes, tasks = new_outcomes(len(contest.genomes) * contest.games), {}
        try:
            for jobs, share in _shares(contest, per_core * cluster.cores()):
                tasks[self._send(share)] = jobs
            while tasks:
                task = cluster.first_done(list(tasks))
                jobs = tasks.pop(task)
                for column, part in zip(outcomes, cluster.result(task), strict=True):
                    column[jobs] = part
                if progress:
                    progress(int(np.count_nonzero(outcomes.endings)))
        finally:
            cluster.abandon(list(tasks))
        return outcomes

    def warm_up(self) -> None:
        idle = Contest(self.world, self.agent.decider.genes[None], 0, 0, 0, False)
        super().hold(idle)
        for task in [self._send(idle) for _ in range(cluster.cores())]:
            cluster.result(cluster.first_done([task]))


@contextmanager
def open_arena(agent: Agent, world: World, workers: int | None, ray: str | None) -> Iterator[Arena]:
    """On threads, or on the Ray cluster at an address."""
    with cluster.connected(ray), (Arena if ray is None else SpreadArena)(agent, world, workers) as arena:
        yield arena

"""An arena whose games are played on a Ray cluster. Each game has its own stream, so results are the same."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any, cast

import numpy as np

from snakelab.agents import Agent
from snakelab.arena import cluster
from snakelab.arena.arena import Arena, Progress, Workload
from snakelab.arena.batched import GROUP, BatchArena
from snakelab.arena.loop import MoveLog, Outcomes, new_outcomes
from snakelab.game import World

_SHARES_PER_CORE = 3
_LOCAL_SECONDS = 0.1  # A validation this short is played on this machine.
_BRIEF_SECONDS = 1  # Work this short gets one task a core: more would balance the load, but cost more than that.


@lru_cache(maxsize=4)
def _arena(players: bytes) -> Arena:
    agent, world = cluster.unpack_with_code(players)
    return (BatchArena if agent.decider.batched else Arena)(agent, world, 1)


def _play_share(players: bytes, workload: Workload) -> Outcomes:
    return _arena(players).play_workload(workload)


def _play_games(players: bytes, seed: int, games: range) -> Outcomes:
    return cast(BatchArena, _arena(players)).play_games(seed, games)


def _gather(count: int, sent: Iterable[tuple[slice, Any]], progress: Progress | None) -> Outcomes:
    """The outcomes of `count` jobs, from tasks that each play some."""
    outcomes, tasks = new_outcomes(count), {}
    try:
        for jobs, task in sent:
            tasks[task] = jobs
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


def _shares(workload: Workload, count: int) -> Iterator[tuple[slice, Workload]]:
    """Parts of a workload, each with its jobs: some genomes each, or some games of the only one."""
    genomes, games = len(workload.genomes), workload.games
    whole = games if genomes == 1 else genomes
    for start, end in pairwise(np.linspace(0, whole, min(count, whole) + 1).astype(int).tolist()):
        if genomes == 1:
            yield slice(start, end), workload._replace(games=end - start, first=workload.first + start)
        else:
            first = workload.first + start * games * (not workload.shared)
            yield slice(start * games, end * games), workload._replace(genomes=workload.genomes[start:end], first=first)


class ClusterArena(Arena):
    """Recording games, and kernels that trainers run, stay on this machine's threads."""

    def __init__(self, agent: Agent, world: World, workers: int | None = None) -> None:
        super().__init__(agent, world, workers)
        self._packed = cluster.pack_with_code(agent, world)
        self._seconds: dict[tuple[World, int, int], float] = {}  # of the latest workload of each world and size

    def play_workload(
        self, workload: Workload, log: MoveLog | None = None, progress: Progress | None = None
    ) -> Outcomes:
        kind, start = (workload.world, len(workload.genomes), workload.games), time.monotonic()
        before = self._seconds.get(kind, _BRIEF_SECONDS)
        if log is not None or (len(workload.genomes) == 1 and before < _LOCAL_SECONDS):
            outcomes = super().play_workload(workload, log, progress)
        else:
            outcomes = self._spread(workload, 1 if before < _BRIEF_SECONDS else _SHARES_PER_CORE, progress)
        self._seconds[kind] = time.monotonic() - start
        return outcomes

    def _send(self, workload: Workload) -> Any:
        # Scorers work in 32 bits, so half the bytes lose nothing.
        return cluster.submit(_play_share, self._packed, workload._replace(genomes=workload.genomes.astype(np.float32)))

    def _spread(self, workload: Workload, per_core: int, progress: Progress | None) -> Outcomes:
        sent = ((jobs, self._send(share)) for jobs, share in _shares(workload, per_core * cluster.cores()))
        return _gather(len(workload.genomes) * workload.games, sent, progress)

    def warm_up(self) -> None:
        idle = Workload(self.world, self.agent.decider.genes[None], 0, 0, 0, False)
        super().play_workload(idle)
        for task in [self._send(idle) for _ in range(cluster.cores())]:
            cluster.result(cluster.first_done([task]))


class ClusterBatchArena(BatchArena):
    def evaluate(self, seed: int, games: int, progress: Progress | None = None) -> Outcomes:
        packed = cluster.pack_with_code(self.agent, self.world)
        size = GROUP * math.ceil(games / (GROUP * _SHARES_PER_CORE * cluster.cores()))
        shares = (slice(start, start + size) for start in range(0, games, size))
        sent = ((share, cluster.submit(_play_games, packed, seed, range(games)[share])) for share in shares)
        return _gather(games, sent, progress)


@contextmanager
def open_arena(agent: Agent, world: World, workers: int | None, ray: str | None) -> Iterator[Arena]:
    """On threads, or on the Ray cluster at an address."""
    local, spread = (BatchArena, ClusterBatchArena) if agent.decider.batched else (Arena, ClusterArena)
    with cluster.connected(ray), (local if ray is None else spread)(agent, world, workers) as arena:
        yield arena

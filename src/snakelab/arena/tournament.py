"""Bots' evaluation games, side by side: each bot in a process of its own, here or on a Ray cluster."""

import base64
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import NamedTuple

import numpy as np

from snakelab.arena import cluster
from snakelab.arena.arena import MAX_WORKERS, Progress, available_cores
from snakelab.arena.bot_process import BotProcess, Entrant, Series
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.errors import InputError, require_range

_POLL_SECONDS = 0.1


class Played(NamedTuple):
    assist: str
    outcomes: Outcomes
    moves: list[np.ndarray]  # of each game, if they were asked for
    seconds: float


def _play(
    entrant: Entrant, series: Series, start: Callable[[], BotProcess] = BotProcess, progress: Progress | None = None
) -> Played | InputError:
    process = start()
    try:
        assist, answer = process.load(entrant), process.ask(series, progress)
    except InputError as error:
        return error
    finally:
        process.close()
    outcomes = new_outcomes(len(series.games))
    for column, values in zip(outcomes, answer["outcomes"], strict=True):
        column[:] = values
    moves = [np.frombuffer(base64.b64decode(text), np.uint8) for text in answer["moves"]]
    return Played(assist, outcomes, moves, answer["seconds"])


def play_here(
    entrants: Sequence[Entrant], series: Series, workers: int | None, progress: Progress | None
) -> list[Played | InputError]:
    """Never more at once than there are cores, since a move's time is that on the clock."""
    workers = MAX_WORKERS if workers is None else workers
    require_range("The number of workers", workers, 1, MAX_WORKERS)
    processes, done, stopping = list[BotProcess](), [0] * len(entrants), threading.Event()

    def start() -> BotProcess:
        processes.append(process := BotProcess())
        if stopping.is_set():
            process.kill()
        return process

    pool = ThreadPoolExecutor(min(workers, available_cores()))
    try:
        tasks = [
            pool.submit(_play, each, series, start, partial(done.__setitem__, i)) for i, each in enumerate(entrants)
        ]
        while wait(tasks, _POLL_SECONDS).not_done:
            if progress:
                progress(sum(len(series.games) if task.done() else n for task, n in zip(tasks, done, strict=True)))
        return [task.result() for task in tasks]
    finally:
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
        for process in processes:
            process.kill()
        pool.shutdown()


def play_on_cluster(entrants: Sequence[Entrant], series: Series) -> list[Played | InputError]:
    """With cores to spare, a bot's games are shared out among several processes."""
    size = -(-len(series.games) // max(cluster.cores() // len(entrants), 1))
    shares = [series._replace(games=series.games[start : start + size]) for start in series.games[::size]]
    tasks = [[cluster.submit(_play, entrant, share) for share in shares] for entrant in entrants]
    try:
        return [_joined([cluster.result(cluster.first_done([task])) for task in own]) for own in tasks]
    except BaseException:
        cluster.abandon([task for own in tasks for task in own])
        raise


def _joined(shares: list[Played | InputError]) -> Played | InputError:
    parts = []
    for share in shares:
        if isinstance(share, InputError):
            return share
        parts.append(share)
    outcomes = Outcomes(*map(np.concatenate, zip(*(part.outcomes for part in parts), strict=True)))
    moves = [game for part in parts for game in part.moves]
    return Played(parts[0].assist, outcomes, moves, max(part.seconds for part in parts))

"""Whole runs on a Ray cluster, a leg at a time. No folder is shared: a leg's files go out and come back with it."""

import pickle
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from snakelab.api.loading import load_population
from snakelab.api.training import open_run, train_or_resume
from snakelab.arena import cluster
from snakelab.arena.arena import POLL_SECONDS
from snakelab.files import new_folder, read_bytes, write_bytes
from snakelab.runs.checkpoint import MAX_CHECKPOINT_BYTES
from snakelab.runs.folder import RunFolder
from snakelab.senses.custom import mark_again, marked
from snakelab.training.evolution.fitness import USERS_FITNESSES
from snakelab.training.loop import Interrupted
from snakelab.training.trainer import Recipe

LEG_SECONDS = 15

Files = dict[str, bytes]


def _leg(order: bytes, files: Files, seconds: float) -> Files:
    recipe, start, fitness, *sense = pickle.loads(order)  # From the driver of this job, never from a file.
    mark_again(*sense)
    if fitness:
        USERS_FITNESSES[recipe.trainer.fitness] = fitness
    end = time.monotonic() + seconds

    def stop_in_time(row: dict[str, Any]) -> None:
        if time.monotonic() > end:
            raise KeyboardInterrupt

    with tempfile.TemporaryDirectory() as name:
        path = Path(name)
        for file, data in files.items():
            write_bytes(path / file, data, durable=False)
        with suppress(Interrupted):
            train_or_resume(recipe, path, workers=1, watcher=stop_in_time, start=start)
        made = (file for file in path.rglob("[!.]*") if file.is_file())
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in made}


def _set_off(folder: RunFolder, recipe: Recipe) -> Any:
    fitness = USERS_FITNESSES.get(getattr(vars(recipe)["trainer"], "fitness", ""))
    start = load_population(recipe.start_from) if recipe.start_from and not folder.recipe.exists() else None
    order = cluster.packed(recipe, start, fitness, *marked(recipe.sense))
    needed = [folder.recipe, folder.latest_checkpoint, folder.metrics] if folder.recipe.exists() else []
    files = {file.name: read_bytes(file, MAX_CHECKPOINT_BYTES) for file in needed if file.exists()}
    # Stable-Baselines3 can't go on exactly, so its runs are one leg.
    return cluster.submit(_leg, order, files, float("inf") if recipe.kind == "sb3" else LEG_SECONDS)


def train_on_cluster(runs: Mapping[RunFolder, Recipe]) -> Iterator[RunFolder]:
    """Train each run on one core, and yield it when it is finished."""
    waiting = list(runs)[::-1]
    tasks: dict[Any, RunFolder] = {}
    locks: dict[RunFolder, ExitStack] = {}
    try:
        while waiting or tasks:
            while waiting and len(tasks) < cluster.cores():
                folder = waiting.pop()
                if folder not in locks:
                    locks[folder] = ExitStack()
                    new_folder(folder.path)
                    locks[folder].enter_context(folder.writing())
                if folder.recipe.exists() and open_run(folder.path).ledger.finished:
                    locks.pop(folder).close()
                    yield folder
                else:
                    tasks[_set_off(folder, runs[folder])] = folder
            for task, files in cluster.finished(list(tasks), POLL_SECONDS).items() if tasks else ():
                folder = tasks.pop(task)
                folder.take_in(files, runs[folder].keep)
                waiting.append(folder)
    finally:
        cluster.abandon(list(tasks))
        for lock in locks.values():
            lock.close()

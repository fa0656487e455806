"""Whole runs on a Ray cluster, a leg at a time. No folder is shared: a leg's files go out and come back with it."""

import math
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from snakelab.api.training import Run, diverges
from snakelab.arena import cluster
from snakelab.files import read_bytes, write_bytes
from snakelab.runs.checkpoint import MAX_CHECKPOINT_BYTES
from snakelab.runs.folder import RunFolder
from snakelab.senses.custom import mark_again, marked
from snakelab.training.evolution.fitness import USERS_FITNESSES
from snakelab.training.evolution.recipe import EvolutionRecipe
from snakelab.training.live import Pace
from snakelab.training.loop import Interrupted

LEG_SECONDS = 10

Files = dict[str, bytes]


def _leg(code: bytes, files: Files, seconds: float) -> tuple[Files, bool]:
    """Go on with a run for about `seconds`, to a point where it can be saved. Also says if it has diverged."""
    fitness, function, *sense = pickle.loads(code)  # From the driver of this job, never from a file.
    mark_again(*sense)
    if function:
        USERS_FITNESSES[fitness] = function
    diverged = False
    with tempfile.TemporaryDirectory() as name:
        path = Path(name)
        for file, data in files.items():
            write_bytes(path / file, data, durable=False)
        with suppress(Interrupted):
            diverged = diverges(path, 1, Pace(pause_after=seconds))
        made = (file for file in path.rglob("[!.]*") if file.is_file())
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in made}, diverged


def _set_off(folder: RunFolder) -> Any:
    recipe = Run(folder).recipe
    fitness = recipe.trainer.fitness if isinstance(recipe, EvolutionRecipe) else ""
    code = cluster.packed(fitness, USERS_FITNESSES.get(fitness), *marked(recipe.sense))
    needed = folder.recipe, folder.latest_checkpoint, folder.metrics
    files = {file.name: read_bytes(file, MAX_CHECKPOINT_BYTES) for file in needed if file.exists()}
    # Stable-Baselines3 can't go on exactly, so its runs are one leg.
    return cluster.submit(_leg, code, files, math.inf if recipe.kind == "sb3" else LEG_SECONDS)


def train_on_cluster(runs: Iterator[RunFolder]) -> Iterator[tuple[RunFolder, bool]]:
    """Finish each run on one core, and yield it with whether it diverged."""
    under_way: dict[Any, tuple[RunFolder, ExitStack]] = {}
    locks = ExitStack()
    try:
        while True:
            for folder in islice(runs, max(cluster.cores() - len(under_way), 0)):
                (lock := locks.enter_context(ExitStack())).enter_context(folder.writing())
                under_way[_set_off(folder)] = folder, lock
            if not under_way:
                return
            task = cluster.first_done(list(under_way))
            (folder, lock), (files, diverged) = under_way.pop(task), cluster.result(task)
            folder.take_in(files, Run(folder).recipe.keep)
            if diverged or Run(folder).ledger.finished:
                lock.close()
                yield folder, diverged
            else:
                under_way[_set_off(folder)] = folder, lock
    finally:
        cluster.abandon(list(under_way))
        locks.close()

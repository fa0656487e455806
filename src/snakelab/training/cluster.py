"""Whole runs on a Ray cluster, some seconds to a task. No folder is shared: a run's files travel with each task."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

from snakelab.arena import cluster
from snakelab.files import read_bytes, write_bytes
from snakelab.runs.checkpoint import MAX_CHECKPOINT_BYTES
from snakelab.runs.folder import RunFolder
from snakelab.training.run import Run, resume_until_diverged

TASK_SECONDS = 10

Files = dict[str, bytes]


def _train_for(code: bytes, files: Files, seconds: float) -> tuple[Files, bool]:
    """Go on with a run for about `seconds`, to a point where it can be saved. Also says if it has diverged."""
    cluster.unpack_with_code(code)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name)
        for file, data in files.items():
            write_bytes(path / file, data, durable=False)
        diverged = resume_until_diverged(RunFolder(path), 1, seconds)
        made = (file for file in path.rglob("[!.]*") if file.is_file())
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in made}, diverged


def _submit(folder: RunFolder) -> Any:
    needed = folder.recipe, folder.latest_checkpoint, folder.metrics
    files = {file.name: read_bytes(file, MAX_CHECKPOINT_BYTES) for file in needed if file.exists()}
    # Stable-Baselines3 can't go on exactly, so its runs are one task.
    seconds = math.inf if Run(folder).recipe.kind == "sb3" else TASK_SECONDS
    return cluster.submit(_train_for, cluster.pack_with_code(), files, seconds)


def train_on_cluster(runs: Iterator[RunFolder]) -> Iterator[tuple[RunFolder, bool]]:
    """Finish each run on one core, and yield it with whether it diverged."""
    under_way: dict[Any, tuple[RunFolder, ExitStack]] = {}
    locks = ExitStack()
    try:
        while True:
            for folder in islice(runs, max(cluster.cores() - len(under_way), 0)):
                (lock := locks.enter_context(ExitStack())).enter_context(folder.writing())
                under_way[_submit(folder)] = folder, lock
            if not under_way:
                return
            task = cluster.first_done(list(under_way))
            (folder, lock), (files, diverged) = under_way.pop(task), cluster.result(task)
            folder.take_in(files, Run(folder).recipe.keep)
            if diverged or Run(folder).ledger.finished:
                lock.close()
                yield folder, diverged
            else:
                under_way[_submit(folder)] = folder, lock
    finally:
        cluster.abandon(list(under_way))
        locks.close()

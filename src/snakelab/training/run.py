"""A run: reading its folder, and going on with it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakelab.agents import Agent
from snakelab.arena.distributed import open_arena
from snakelab.errors import DivergenceError, InputError
from snakelab.files import PathLike, as_path
from snakelab.runs.folder import RunFolder
from snakelab.training.budget import Budget
from snakelab.training.evolution.trainer import EvolutionRecipe
from snakelab.training.ledger import Ledger
from snakelab.training.loop import Training
from snakelab.training.recipe import find_recipe
from snakelab.training.trainer import Recipe


@dataclass(frozen=True)
class Run:
    """A run folder, read as it is now."""

    folder: RunFolder

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def champion(self) -> Agent:
        return self.folder.read_champion()

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.folder.recipe)

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A row for each round."""
        return self.folder.read_metrics()

    @property
    def ledger(self) -> Ledger:
        return Ledger.parse(self.folder.read_checkpoint().facts, self.folder.checkpoint)

    @property
    def steps(self) -> int:
        """Of training games, up to the last checkpoint."""
        return int(self.ledger.spent["steps"])

    @property
    def seconds(self) -> float:
        return self.ledger.spent["seconds"]

    def __fspath__(self) -> str:
        return str(self.path)


def open_run(path: PathLike) -> Run:
    return Run(RunFolder.open(as_path(path)))


@contextmanager
def open_training(recipe: Recipe, workers: int | None, ray: str | None) -> Iterator[Training]:
    if ray is not None and not isinstance(recipe, EvolutionRecipe):
        raise InputError(
            f"One {recipe.kind} run can't be spread over machines. Ray takes populations, sweeps and evaluations."
        )
    blank = recipe.blank_agent().with_fingerprint()
    with open_arena(blank, recipe.world, workers, ray) as arena:
        yield Training(recipe, blank, arena)


def train_until_diverged(training: Training, folder: RunFolder, seconds: float = math.inf) -> bool:
    """Says whether it diverged. Among the many settings of a sweep, that is a result and not a mistake."""
    try:
        training.run(folder, seconds=seconds)
    except DivergenceError:
        return True
    return False


def resume_until_diverged(folder: RunFolder, workers: int | None, seconds: float = math.inf) -> bool:
    with folder.writing(), open_training(Run(folder).recipe, workers, None) as training:
        training.restore(folder, Budget())
        return train_until_diverged(training, folder, seconds)

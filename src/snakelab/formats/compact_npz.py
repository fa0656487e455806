"""CohleM's snake: an .npz of the population, with the parents last and the best of them first."""

import io
import math
import zipfile
from dataclasses import replace

import numpy as np

from snakelab.agents import Layer, Layout, Moves, Population
from snakelab.errors import InputError
from snakelab.files import MAX_FILE_BYTES
from snakelab.formats.system import System

SYSTEM = System("compact", (10, 10), "ray-distances", Moves(order=("up", "right", "down", "left"), exclude="reversal"))
_LAYOUT = Layout(inputs=28, layers=(Layer(units=8, activation="relu"), Layer(units=4)))
_SIZE, _PARENTS = 500, 50
_FITNESS_SCALE = 1_000_000


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """One array of numbers, read only once its header is known to describe one of a sane size."""
    if f"{name}.npy" not in archive.namelist():
        raise InputError(f"This archive is neither a Stable-Baselines3 model nor a 'compact' population with '{name}'.")
    with archive.open(f"{name}.npy") as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise InputError(f"'{name}' is not a plain array of numbers.")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype.kind not in "fiu":
            raise InputError(f"'{name}' is not a plain array of numbers.")
        if math.prod(shape) * 8 > MAX_FILE_BYTES:
            raise InputError(f"'{name}' is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False).astype(np.float64)


def read(archive: zipfile.ZipFile, name: str) -> Population:
    genes, stats = _array(archive, "population"), _array(archive, "gameStats")
    if genes.ndim != 2 or len(genes) < _PARENTS or stats.shape != (3,) or not np.isfinite(stats).all():
        raise InputError(f"'population' needs {_PARENTS} or more rows of genes, and 'gameStats' 3 numbers.")
    population = SYSTEM.population(name, _LAYOUT, np.roll(genes, _PARENTS, axis=0))
    generation, score, fitness = stats.tolist()
    return replace(population, generation=int(generation), best_score=score, best_fitness=fitness / _FITNESS_SCALE)


def write(population: Population) -> bytes:
    """The original needs at least 500 rows, so fewer networks are repeated."""
    genes = SYSTEM.genes_as(population, _LAYOUT)
    genes = np.resize(genes, (max(len(genes), _SIZE), _LAYOUT.genes))
    stats = [population.generation, population.best_score, population.best_fitness * _FITNESS_SCALE]
    file = io.BytesIO()
    np.savez(file, population=np.roll(genes, -_PARENTS, axis=0), gameStats=np.array(stats, np.float64))
    return file.getvalue()

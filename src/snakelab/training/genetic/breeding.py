"""The parts of a genetic algorithm. Each works on a whole generation at once."""

import numpy as np
from numpy.random import Generator

from snakelab.agents import Layout
from snakelab.training.genetic.settings import GeneticSettings


def first_genes(random: Generator, settings: GeneticSettings, layout: Layout) -> np.ndarray:
    shape = settings.population, layout.genes
    if settings.init == "thousandths":
        return random.integers(-1000, 1000, shape) / 1000
    bounds = np.ones(layout.genes)
    if settings.init == "fan-in":
        for tensor in layout.split(bounds).values():
            tensor[...] = np.sqrt(2 / tensor.shape[1]) if tensor.ndim == 2 else 0
    return random.uniform(-bounds, bounds, shape)


def select(random: Generator, settings: GeneticSettings, fitness: np.ndarray, pairs: int) -> np.ndarray:
    """Two rows of parents, as places in `fitness`, which is sorted best first."""
    size = len(fitness)
    match settings.selection:
        case "tournament":
            return random.integers(size, size=(2, pairs, settings.tournament_size)).min(axis=2)
        case "truncation":
            pool = max(round(settings.parents * size), 2)
            first = random.integers(pool, size=pairs)
            return np.stack([first, (first + random.integers(1, pool, pairs)) % pool])
        case "roulette":
            weights = fitness - min(fitness[-1], 0)
            return random.choice(size, (2, pairs), p=weights / weights.sum() if weights.any() else None)


def cross(random: Generator, settings: GeneticSettings, children: np.ndarray, others: np.ndarray) -> None:
    """Each row of `children` starts as one parent, and takes genes from the same row of `others`."""
    count, genes = children.shape
    pairs = (count + 1) // 2 if settings.twins else count
    place = np.arange(genes)
    match settings.crossover:
        case "none":
            return
        case "blend":
            children += others
            children /= 2
            return
        case "one-point":
            swapped = place >= random.integers(1, max(genes, 2), (pairs, 1))
        case "two-point":
            start = random.integers(genes, size=(pairs, 1))
            swapped = (place >= start) & (place < random.integers(start + 1, genes + 1))
        case "uniform":
            swapped = random.integers(2, size=(pairs, genes), dtype=bool)
    children[:] = np.where(np.resize(swapped, children.shape) if settings.twins else swapped, others, children)


def mutate(random: Generator, settings: GeneticSettings, children: np.ndarray, size: float) -> None:
    genes = children.shape[1]
    mutants = np.flatnonzero(random.random(len(children)) < settings.mutation_chance)
    rows, columns = np.divmod(_successes(random, len(mutants) * genes, settings.mutation_rate), genes)
    places = np.concatenate(
        [
            mutants[rows] * genes + columns,
            (mutants[:, None] * genes + random.integers(genes, size=(len(mutants), settings.mutation_genes))).ravel(),
        ]
    )
    draws = random.normal(0, 1, len(places)) if settings.mutation == "gaussian" else random.uniform(-1, 1, len(places))
    operation = np.multiply if settings.mutation == "scale" else np.add
    operation.at(children.reshape(-1), places, size * draws)


def _successes(random: Generator, trials: int, chance: float) -> np.ndarray:
    """Which of many trials succeed. Drawing the gaps between them costs nothing for those that fail."""
    found = [np.array([-1])]
    while chance and found[-1][-1] < trials:
        gaps = random.geometric(chance, int(trials * chance) + 64).clip(max=trials + 1)
        found.append(found[-1][-1] + np.cumsum(gaps))
    places = np.concatenate(found)[1:]
    return places[places < trials]


def breed(
    random: Generator, settings: GeneticSettings, genes: np.ndarray, fitness: np.ndarray, mutation_size: float
) -> tuple[np.ndarray, np.ndarray]:
    """The next generation, which is the elite, best first, and then the children; and two rows of their parents."""
    ranking = np.argsort(-fitness, kind="stable")
    elite = settings.elite_count
    count = len(genes) - elite
    parents = ranking[select(random, settings, fitness[ranking], (count + 1) // 2 if settings.twins else count)]
    if settings.twins:
        parents = np.concatenate([parents, parents[::-1]], axis=1)[:, :count]
    generation = genes[np.concatenate([ranking[:elite], parents[0]])]
    cross(random, settings, generation[elite:], genes[parents[1]])
    mutate(random, settings, generation[elite:], mutation_size)
    return generation, parents

import numpy as np
import pytest

from snakelab.arena.loop import Outcomes
from snakelab.game.world import World
from snakelab.training.evolution.fitness import find_fitness
from snakelab.training.genetic.breeding import breed, first_genes, mutate, select
from snakelab.training.recipe import find_recipe


@pytest.fixture
def random():
    return np.random.default_rng(0)


def settings(recipe, **changes):
    return find_recipe(recipe).trainer.model_copy(update=changes)


def children(random, settings, genes=40):
    """Breed networks whose genes all equal their rank, from a shuffled population."""
    ranks = random.permutation(settings.population).astype(float)
    bred, _ = breed(
        random, settings.model_copy(update={"mutation_chance": 0}), ranks[:, None].repeat(genes, 1), -ranks, 1
    )
    assert (np.arange(settings.elite_count) == bred[: settings.elite_count].T).all()
    return bred[settings.elite_count :]


def cuts(rows):
    return np.count_nonzero(np.diff(rows), axis=1)


def test_rays_breeds_by_tournaments_and_one_cut(random):
    bred = children(random, settings("rays"))
    assert (len(bred), cuts(bred).max()) == (950, 1)
    assert bred[:, 0].mean() == pytest.approx(1000 / 6, rel=0.1)


def test_compact_mixes_two_different_parents_of_the_best_fifty(random):
    bred = children(random, settings("compact"), genes=268)
    assert (len(bred), set(bred.ravel())) == (450, set(range(50)))
    assert all(len(set(child)) == 2 for child in bred)
    assert cuts(bred).mean() == pytest.approx(267 / 2, rel=0.02)


def test_move_scorer_has_twins_by_two_cuts(random):
    first, second = np.split(children(random, settings("move-scorer", population=400)), 2)
    assert (cuts(first).max(), first.max() < 200) == (2, True)
    assert (first != second).all()
    assert not cuts(first + second).any()


def test_blend_and_none(random):
    assert set(children(random, settings("compact", crossover="blend", parents=0)).ravel()) == {0.5}
    assert not cuts(children(random, settings("compact", crossover="none"))).any()


@pytest.mark.parametrize(
    ("fitness", "shares"), [([3, 1, 0], [0.75, 0.25, 0]), ([1, -2, -3], [0.8, 0.2, 0]), ([0, 0], [0.5, 0.5])]
)
def test_roulette(random, fitness, shares):
    parents = select(random, settings("rays", selection="roulette"), np.array(fitness, float), 5000)
    assert np.bincount(parents.ravel(), minlength=len(shares)) / 10000 == pytest.approx(shares, abs=0.02)


def mutated(random, recipe, genes):
    rows = np.ones((4000, genes))
    mutate(random, settings(recipe), rows, settings(recipe).mutation_size)
    return rows, rows != 1


def test_the_three_mutations(random):
    rows, changed = mutated(random, "rays", 200)
    assert (changed.mean(), rows[changed].std()) == pytest.approx((0.05, 0.3), rel=0.02)
    assert changed.any(axis=0).all()

    rows, changed = mutated(random, "compact", 2000)
    assert changed.sum(axis=1).max() == np.median(changed.sum(axis=1)) == 13
    assert np.percentile(rows[changed], [1, 99]) == pytest.approx([0.51, 1.49], abs=0.01)

    rows, changed = mutated(random, "move-scorer", 18)
    assert (changed.any(axis=1).mean(), changed.sum(axis=1).max()) == pytest.approx((0.1, 2), abs=0.015)
    assert abs(rows).max() == 1 > -rows.min() > 0.95


def test_first_genes(random):
    layout = find_recipe("rays").blank_agent().decider.layout
    largest = layout.split(abs(first_genes(random, settings("rays"), layout)).max(axis=0))
    assert [tensor.max() for tensor in largest.values()] == pytest.approx(
        np.sqrt([2 / 30, 0, 0.1, 0, 0.1, 0]), rel=0.001
    )
    assert set(first_genes(random, settings("compact"), layout).ravel()) == {step / 1000 for step in range(-1000, 1000)}


def test_built_in_fitnesses():
    outcomes = Outcomes(np.array([[1, 3], [0, 0]]), np.array([[10, 12], [5, 5]]), np.full((2, 2), 2))
    assert find_fitness("score")(outcomes, World()).tolist() == [2, 0]
    assert find_fitness("score-squared")(outcomes, World()).tolist() == [25011, 5]
    assert find_fitness("score-and-speed")(outcomes, World()) == pytest.approx([(1.5 - 1 / 3 + 3.5) / 2, 0])

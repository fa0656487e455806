import numpy as np
import pytest
from run_folders import contents, stop_at

import snakelab
from snakelab import InputError
from snakelab.game.world import World
from snakelab.training.evolution.fitness import BUILT_IN

SMALL = {"trainer.boards": ["4x4", "2x3x3"], "trainer.population": 12, "validation.every": 2, "validation.games": 4}


@pytest.mark.parametrize("separable", [True, False])
def test_one_seed_gives_one_run(separable):
    options = {"board": "5x5", "generations": 8, "set": SMALL | {"trainer.separable": separable, "network.hidden": [2]}}
    whole = contents(snakelab.train("universal", workers=1, **options))
    assert contents(snakelab.train("universal", seed=1, **options)) != whole
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("universal", workers=3, out="run", watcher=stop_at(2), **options)
    assert contents(snakelab.resume("run")) == whole


def test_it_learns_a_mix_and_plays_a_board_outside_it():
    run = snakelab.train("universal", board="6x6", generations=30, set=SMALL | {"trainer.population": 24})
    assert snakelab.evaluate(run, board="3x4x4", games=50).mean_score > 30
    assert run.metrics[-1]["mean_fitness"] > run.metrics[0]["mean_fitness"] + 0.2


def test_it_trains_any_other_network_and_can_start_from_one():
    changes = {"trainer.kind": "cma"}
    assert snakelab.evaluate(snakelab.train("compact", generations=150, set=changes)).mean_score > 3
    run = snakelab.train("compact", generations=1, start_from="compact", set=changes | {"trainer.sigma": 0.001})
    assert run.metrics[0]["validation_score"] > 20


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trainer.boards": ["7"]}, "not a board"),
        ({"sense": "grid"}, "can't play on 6x6"),
        ({"network.hidden": [100], "trainer.separable": False}, "needs trainer.separable"),
    ],
)
def test_mistakes(changes, cause):
    with pytest.raises(InputError, match=cause):
        snakelab.train("universal", set=changes)


def test_fill_is_the_same_scale_on_every_board():
    for cells in (9, World().board.cells, 10**6):
        scores = np.array([0.0, cells - 3, cells - 2, cells - 1])
        values = BUILT_IN["fill"](scores, scores, cells - 1)
        assert values[0] == 0 < values[1] < values[2] < 0.98 < values[3] <= 1


def test_a_large_population_keeps_every_variance_positive():
    changes = {"trainer.kind": "cma", "trainer.population": 1000, "trainer.games": 1}
    run = snakelab.train("move-scorer", board="6x6", generations=12, set=changes)
    assert run.folder.read_checkpoint().tensors["_C"].min() > 0

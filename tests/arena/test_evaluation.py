from itertools import product

import numpy as np
import pytest
from scipy import stats

import snakelab
from snakelab.arena.arena import Arena
from snakelab.arena.batch import Batch
from snakelab.arena.report import rate_interval
from snakelab.game.streams import Purpose, derive, series


def test_the_published_rays_network(reference):
    report = snakelab.evaluate(reference / "rays-best.json", games=4000)
    assert 98 <= report.mean_score <= 101
    assert report.steps / report.games == pytest.approx(5641, rel=0.02)


def test_the_published_compact_champion(reference):
    report = snakelab.evaluate(reference / "compact-population.npz", games=5000)
    assert 16.5 <= report.mean_score <= 18
    assert report.scores.std() == pytest.approx(8.3, abs=0.5)


@pytest.mark.parametrize("name", ["random", "greedy", "rays", "compact", "move-scorer"])
def test_any_number_of_workers_and_python_play_the_same_games(name, small_runs):
    agent = snakelab.load(small_runs.get(name, name))
    one, *others = (snakelab.evaluate(agent, games=60, seed=4, workers=workers) for workers in (1, 2, 7))
    for other in others:
        np.testing.assert_array_equal(one.outcomes, other.outcomes)

    stepped = snakelab.evaluate(agent.act, games=8, seed=4, board=one.world.board, rules=one.world.rules)
    np.testing.assert_array_equal(stepped.outcomes, [values[:8] for values in one.outcomes])
    assert not np.array_equal(one.outcomes, snakelab.evaluate(agent, games=60, seed=5).outcomes)


def test_the_three_purposes_share_no_game():
    keys = [derive(series(seed, purpose), game) for seed in range(20) for purpose in Purpose for game in range(200)]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("recipe", ["compact", "universal"])
def test_evolution_validation_and_evaluation_each_play_their_own_series(recipe, monkeypatch):
    played, play = set(), Arena.play_workload

    def note(arena, workload, *rest):
        if workload.games:
            played.add((len(workload.genomes) > 1, workload.series))
        return play(arena, workload, *rest)

    monkeypatch.setattr(Arena, "play_workload", note)
    run = snakelab.train(recipe, board="4x4", seed=3, generations=1, set={"validation.games": 2})
    assert played == {(True, series(3, Purpose.TRAINING)), (False, series(3, Purpose.VALIDATION))}
    played.clear()
    snakelab.evaluate(run, seed=3, games=2)
    assert played == {(False, series(3, Purpose.EVALUATION))}


@pytest.mark.parametrize(("recipe", "needs"), [("q-table", "numpy"), ("ppo", "jax"), ("sb3-ppo", "stable_baselines3")])
def test_trainers_that_step_games_never_play_those_that_judge_them(recipe, needs, monkeypatch):
    pytest.importorskip(needs, reason=f"the recipe {recipe} needs {needs}")
    batches, make = [], Batch.__new__
    monkeypatch.setattr(Batch, "__new__", lambda cls, **parts: batches.append(make(cls, **parts)) or batches[-1])
    snakelab.train(recipe, board="4x4", seed=3, steps=1, set={"validation.every": 1})
    keys = {key for batch in batches for key in batch.games.state.keys.tolist()} - {0}
    judging = [series(3, purpose) for purpose in (Purpose.VALIDATION, Purpose.EVALUATION)]
    assert keys
    assert not keys & {
        derive(key, *path) for key in judging for n in range(600) for path in [(n,), *product([n], range(40))]
    }


def test_the_statistics():
    report = snakelab.evaluate("greedy", board="4x4", games=40)
    scores, wins = report.scores, report.scores == 15
    assert 0 < wins.sum() == report.endings["won"] < 40
    assert sum(report.endings.values()) == 40
    assert report.mean_score_ci95 == pytest.approx(stats.t.interval(0.95, 39, scores.mean(), stats.sem(scores)))
    assert report.mean_steps_to_win == report.outcomes.steps[wins].mean()
    assert snakelab.evaluate("greedy", games=1).mean_score_ci95 is None


@pytest.mark.parametrize("wins", [0, 1, 17, 50])
def test_wilsons_interval(wins):
    assert rate_interval(wins, 50) == pytest.approx(stats.binomtest(wins, 50).proportion_ci(method="wilson"))


def test_compare_uses_one_world(small_runs):
    reports = snakelab.compare(["greedy", small_runs["compact"], small_runs["rays"]], games=5)
    assert {str(report.world) for report in reports} == {"10x10, rules compact"}
    assert [report.assist for report in reports] == ["solver", "none", "none"]


def test_a_function_must_not_move_the_game():
    with pytest.raises(snakelab.InputError, match="copy"):
        snakelab.evaluate(lambda game: game.step(0) or 0)

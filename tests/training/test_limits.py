"""Budgets and limits hold, and Ctrl-C is heard."""

import _thread
import threading
import tracemalloc
from pathlib import Path

import pytest

import snakelab
from snakelab import Game
from snakelab.api.training import prepare
from snakelab.render.picture import gif_of


def test_the_lower_step_limit_holds_in_validation():
    run = snakelab.train(
        "compact", start_from="compact", generations=1, max_steps=50, set={"validation.max_steps": 1000}
    )
    assert run.metrics[0]["champion_score"] == pytest.approx(snakelab.evaluate(run).mean_score, rel=0.15)


@pytest.mark.parametrize("budget", [{"time": 0.001}, {"steps": 1}])
@pytest.mark.parametrize(
    ("recipe", "unit", "most", "needs"),
    [
        ("universal", "generations", 1, "cmaes"),
        ("compact", "generations", 1, "numpy"),
        ("q-table", "episodes", 100, "numpy"),
        ("dqn", "steps", 2**15, "jax"),
        ("ppo", "steps", 2**15, "jax"),
        ("sb3-ppo", "steps", 100, "stable_baselines3"),
    ],
)
def test_a_spent_budget_ends_a_long_round(recipe, unit, most, needs, budget):
    pytest.importorskip(needs, reason=f"the recipe {recipe} needs {needs}")
    run = snakelab.train(recipe, board="4x4", set={"validation.every": 10**6, "validation.games": 1}, **budget)
    assert [row[unit] <= most for row in run.metrics] == [True]


@pytest.mark.parametrize("name", ["compact", "ppo"])
def test_a_target_in_a_recipe_file_keeps_the_limits_that_it_extends(name):
    Path("mine.toml").write_text(f'extends = "{name}"\nbudget = {{ target_score = 500 }}')
    assert prepare("mine.toml").budget == prepare(name, target_score=500).budget
    assert prepare("mine.toml").budget.limits


def test_a_sense_that_loops_for_ever_is_stopped_and_named(cli):
    ray = "    cell = game.head\n    while cell != -1:\n        cell = game.neighbour(cell, 0)\n    return (cell,)"
    Path("mine.py").write_text(f"import snakelab\n@snakelab.sense\ndef ray(game):\n{ray}")
    result = cli("train", "compact", "--wrap", "--code", "mine.py", "--set", "sense=ray")
    assert (result.status, "'ray'" in result.err, "may never end" in result.err) == (2, True, True)


def test_ctrl_c_ends_a_long_advance():
    agent, game = snakelab.load("perfect"), Game("200x200", seed=0)
    agent.act(game)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        agent.advance(game, 10**8)
    assert 0 < game.steps < 10**6


def test_a_gif_needs_memory_for_its_frames_and_not_its_moves():
    def peak(moves):
        game = Game("250x250", max_steps=moves, seed=0)
        tracemalloc.start()
        gif_of(game, snakelab.load("cycle").advance, 25)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    short, long = peak(2**16), peak(2**24)
    assert long - short < 2**24 / 2


def test_a_game_too_long_to_read_back_is_not_recorded(cli):
    result = cli("eval", "cycle", "--board", "140x140", "--games", 1, "--record", "games.jsonl")
    assert (result.status, "past the limit" in result.err, list(Path().iterdir())) == (2, True, [])

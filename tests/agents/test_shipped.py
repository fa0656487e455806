"""The agents that come with snakelab, on games of seed 7, which played no part in making them."""

from pathlib import Path

import pytest

import snakelab
from snakelab.agents.catalogue import built_in_names
from snakelab.training.recipe import recipe_of

TRAINED = [name for name in built_in_names() if snakelab.load(name).sense]


RELEASED = {
    "cycle": (297, 7457),
    "greedy": (291, 6191),
    "perfect": (297, 2731),
    "random": (0, 57),
    "compact": (133, 2329),
    "dqn": (173, 3906),
    "move-scorer": (59, 820),
    "ppo-10x10": (297, 2591),
    "ppo-20x20": (411, 9000),
    "ppo-3^6": (961, 5504),
    "ppo-5x5": (72, 337),
    "ppo-5x5x5": (256, 5726),
    "ppo-6x6": (105, 487),
    "ppo-any": (189, 1495),
    "q-table": (91, 1300),
    "rays-tuned": (149, 9000),
    "sb3-ppo": (31, 279),
    "universal": (297, 3658),
}
"""The total score and steps of each in three games, as the version that brought or last changed it played them."""


@pytest.mark.parametrize("name", sorted({*RELEASED, *built_in_names()}))
def test_each_is_there_and_plays_the_games_that_it_was_released_with(name):
    report = snakelab.evaluate(name, games=3, seed=7, max_steps=3000)
    assert (report.scores.sum(), report.steps) == RELEASED[name]


def test_they_are_small():
    assert 1e6 < sum(file.stat().st_size for file in Path(snakelab.__file__).parent.glob("agents/shipped/*")) < 15e6


@pytest.mark.parametrize("name", TRAINED)
def test_each_holds_the_recipe_that_made_it(name):
    agent = snakelab.load(name)
    recipe = recipe_of(agent)
    assert recipe.budget.limits.keys() == {"steps"}
    assert (recipe.seed, recipe.world, recipe.sense) == (agent.origin["seed"], agent.world, agent.sense)
    assert recipe.blank_agent().decider.genes.shape == agent.decider.genes.shape


@pytest.mark.parametrize("name", ["move-scorer", "q-table"])
def test_the_quick_ones_are_made_again_exactly(name, cli):
    assert cli("export", name, "--out", "again.toml").status == 0
    assert snakelab.train("again.toml").champion.decider.genes.tolist() == snakelab.load(name).decider.genes.tolist()


def test_an_agent_without_a_recipe_says_so(cli):
    run = snakelab.train("move-scorer", generations=1)
    for other in (
        snakelab.resume(run, generations=2),
        snakelab.train("move-scorer", start_from=run.champion, generations=1),
    ):
        assert "holds no recipe" in cli("export", other.path, "--format", "recipe").err


@pytest.mark.parametrize(("board", "games"), [("6x6", 100), ("10x10", 60), ("20x20", 20)])
def test_universal_wins_on_even_planes(board, games):
    report = snakelab.evaluate("universal", board=board, games=games, seed=7)
    assert (report.win_rate >= 0.95, report.assist) == (True, "features")


@pytest.mark.parametrize(
    ("board", "games"), [("5x5", 50), ("7x9", 30), ("5^3", 10), ("3^4", 20), ("4^4", 4), ("3^6", 2)]
)
def test_universal_nearly_fills_other_boards(board, games):
    report = snakelab.evaluate("universal", board=board, games=games, seed=7)
    assert report.mean_score + 1 >= 0.95 * report.world.board.cells


def test_ppo_fills_10x10_in_time():
    report = snakelab.evaluate("ppo-10x10", max_steps=1200, games=500, seed=7)
    assert (report.win_rate >= 0.96, report.assist) == (True, "none")


@pytest.mark.parametrize(("board", "wins"), [("3^3", 0.85), ("4^3", 0.75), ("3x4x5", 0.75), ("2x3x3x4", 0.7)])
def test_ppo_any_fills_boards_of_any_dimension(board, wins):
    report = snakelab.evaluate("ppo-any", board=board, games=200, seed=7)
    assert (report.win_rate >= wins, report.assist) == (True, "none")

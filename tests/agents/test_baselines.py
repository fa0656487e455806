from collections import Counter

from hypothesis import given
from scipy.stats import chisquare
from worlds import drawn, games

import snakelab
from snakelab import Game
from snakelab.game.board import DOWN


def test_random_is_uniform():
    agent = snakelab.load("random")
    counts = Counter(agent.act(Game("3x3x3", seed=seed)) for seed in range(600))
    assert set(counts) == set(range(6))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_greedy_takes_the_shortest_path():
    game = drawn(
        """
        1 # * .
        . # # .
        . . . .
        """
    )
    assert next(game.steps for game in snakelab.load("greedy").play(game) if game.score) == 8


def test_greedy_leaves_food_that_is_a_trap():
    game = drawn(
        """
        * 1 2 3
        # . . 4
        . . . .
        """
    )
    assert snakelab.load("greedy").act(game) == DOWN


@given(games())
def test_greedy_dies_only_with_no_safe_move(game):
    agent = snakelab.load("greedy")
    while not game.over and game.steps < 200:
        action = agent.act(game)
        assert not game.is_fatal(action) or all(map(game.is_fatal, range(game.board.actions)))
        game.step(action)


def test_greedy_takes_over_in_mid_game():
    game, agent = Game(seed=1).arrange([(5, 5)], food=(0, 0)), snakelab.load("greedy")
    agent.act(game)
    game.step(DOWN)
    assert next(game.steps for game in agent.play(game) if game.score) == 12


def test_greedy_fills_most_of_the_board():
    assert snakelab.evaluate("greedy", games=100).mean_score > 85

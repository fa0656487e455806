from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from worlds import drawn, games, side_by_side

import snakelab
from snakelab import Game, InputError
from snakelab.game.board import DOWN, LEFT, RIGHT, UP
from snakelab.game.rules import RULE_SETS


def check_against_oracle(game, style):
    for oracle in side_by_side(game, style):
        assert (game.body, game.food, game.ending) == (oracle.body, oracle.food, oracle.ending)
        assert (game.score, game.steps, oracle.direction(game.heading)) == (oracle.score, oracle.steps, oracle.heading)
        if not game.over:
            action = game.steps % game.board.actions
            assert game.is_fatal(action) == bool(oracle.outcome(action)[2])


@settings(max_examples=300)
@given(games(), st.sampled_from(["hungry", "fasting", "reckless"]))
def test_agrees_with_the_oracle_on_generated_boards(game, style):
    check_against_oracle(game, style)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_agrees_with_the_oracle_on_every_ending(rules):
    endings = set()
    for seed in range(40):
        for board, style in (("2x3", "hungry"), ("4x4", "fasting"), ("5x4", "reckless"), ("4x4", "hungry")):
            game = Game(board, rules=rules, seed=seed)
            check_against_oracle(game, style)
            endings.add(game.ending)
    assert endings == {"won", "wall", "body", "step_limit" if rules in ("compact", "tutorial") else "starved"}


@pytest.mark.parametrize(("rules", "ending"), [("standard", None), ("strict", "body")])
def test_the_tails_cell(rules, ending):
    game = drawn(
        """
        1 4 .
        2 3 *
        """,
        rules=rules,
    )
    game.step(RIGHT)
    assert (game.ending, game.steps) == (ending, 1)


def test_a_win_comes_before_the_step_limit():
    game = drawn(
        """
        1 *
        2 3
        """,
        max_steps=1,
    )
    game.step(RIGHT)
    assert (game.ending, game.food, game.cells.tolist()) == ("won", None, [[2, 1], [3, 4]])
    with pytest.raises(InputError, match="over"):
        game.step(DOWN)


@pytest.mark.parametrize(("last_move", "ending"), [(DOWN, None), (RIGHT, "starved")])
def test_eating_on_the_last_allowed_step_prevents_starving(last_move, ending):
    game = drawn(
        """
        . 1 .
        * . .
        """
    )
    for move in [LEFT, RIGHT] * 11 + [LEFT, last_move]:
        game.step(move)
    assert (game.steps, game.ending) == (4 * 6, ending)


def zigzag(side, length):
    return [(row, column if row % 2 else side - 1 - column) for row in range(side) for column in range(side)][:length]


@pytest.mark.parametrize("length", [1, 30, 48, 58])
def test_food_is_uniform_over_the_free_cells(length):
    """The second food comes after plain moves, which change a crowded board's list of free cells."""
    path, world = zigzag(8, length + 3), Game("8x8").world
    first, second = Counter(), Counter()
    for seed in range(3000):
        game = Game(world=world, seed=seed).arrange(path[:length][::-1])
        first[game.food] += 1
        if game.food == path[-1]:
            for before, after in pairwise(path[length - 1 :]):
                game.step(np.subtract(after, before))
            second[game.food] += 1
    assert set(first) == set(zigzag(8, 64)) - set(path[:length])
    assert chisquare(list(first.values())).pvalue > 0.001
    if length > 40:
        assert set(second) == set(zigzag(8, 64)) - set(path[2:])
        assert chisquare(list(second.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("board", "rules", "rows", "columns", "headings"),
    [
        ("3x4", "standard", range(3), range(4), {UP}),
        ("9x8", "rays", range(3, 6), range(3, 5), {UP, DOWN, LEFT, RIGHT}),
        ("5x2", "rays", [2], range(2), {UP, DOWN, LEFT, RIGHT}),
        ("7x7", "compact", range(3, 6), range(3, 6), {UP}),
        ("2x2", "compact", [0], range(2), {UP}),
        ("6x5", "move-scorer", [3], [2], {UP}),
    ],
)
def test_starts(board, rules, rows, columns, headings):
    world = Game(board, rules=rules).world
    starts = [Game(world=world, seed=seed) for seed in range(600)]
    heads = Counter(game.head for game in starts)
    assert set(heads) == {(row, column) for row in rows for column in columns}
    assert len(heads) == 1 or chisquare(list(heads.values())).pvalue > 0.001
    assert {game.heading for game in starts} == headings
    for game in starts:
        assert game.body[1:] == [(game.head[0] + 1, game.head[1])] * (rules == "compact")


def test_the_tutorials_start():
    game = Game("24x32", rules="tutorial")
    assert (game.body, game.heading) == ([(12, 16), (12, 15), (12, 14)], RIGHT)


def test_a_start_on_an_obstacle_moves_to_the_nearest_legal_place():
    heads = {Game("5x5", rules="move-scorer", set={"board.obstacles": [12, 7]}, seed=seed).head for seed in range(50)}
    assert heads == {(2, 1), (2, 3), (3, 2)}


def test_a_copy_is_independent_and_draws_its_own_food():
    game = Game("9x9", seed=3).arrange([(4, 4)], food=(4, 5))
    copies = [game.copy() for _ in range(20)]
    for copy in copies:
        copy.step(RIGHT)
    assert (game.steps, game.body) == (0, [(4, 4)])
    game.step(RIGHT)
    assert sum(copy.food == game.food for copy in copies) < 4
    assert len({copy.food for copy in copies}) > 10


def test_a_direction_vector_is_an_action():
    game = Game("3^4", seed=0).arrange([(1, 1, 1, 1)], food=(0, 0, 0, 0))
    game.step((0, 0, -1, 0))
    assert (game.head, game.heading, game.cells[1, 1, 0, 1]) == ((1, 1, 0, 1), 6, 1)


@pytest.mark.parametrize("action", [-1, 4, 1.0, "north", None, True, (1, 1), (0, 0), (2, 0), (0, 1, 0)])
def test_a_bad_action_is_refused(action):
    game = Game(seed=0)
    with pytest.raises(InputError, match="not a move"):
        game.step(action)
    assert game.steps == 0


@pytest.mark.parametrize("board", ["2x2", "2x3", "2^3"])
def test_full_boards_are_wins(board):
    report = snakelab.evaluate("greedy", board=board, games=200)
    assert report.endings["won"] > 100
    assert report.max_score == report.world.board.cells - 1

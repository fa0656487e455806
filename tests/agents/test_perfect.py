"""The solver's invariant, checked by the plain oracle on every move."""

import copy
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Oracle
from worlds import drawn, games, promised_worlds

import snakelab
from snakelab import Game, InputError
from snakelab.agents.solving.costs import Cost
from snakelab.arena.arena import Arena
from snakelab.game.position import Ending
from snakelab.game.world import World

PERFECT = snakelab.load("perfect")


def tour_from(cycle, start):
    cells = [start]
    while (cell := int(cycle[cells[-1]])) != start:
        cells.append(cell)
        assert len(cells) <= len(cycle)
    return cells


def action_to(oracle, cell):
    return next(a for a in range(2 * len(oracle.shape)) if oracle.outcome(a)[1] == cell)


def check_invariant(oracle, plan, board):
    """The route is safe and ends on the food in time, and the body then lies on a cycle through every place."""
    assert not plan.caveat
    assert oracle.hunger + len(plan.route) <= board.cells
    ahead = copy.copy(oracle)
    ahead.body = list(oracle.body)
    for cell in plan.route:
        assert ahead.food is not None
        ahead.step(action_to(ahead, board.coordinates(cell)))
        assert ahead.ending in (None, "won")
    assert ahead.food is None
    if ahead.ending == "won":
        return

    body = [int(np.ravel_multi_index(cell, board.shape)) for cell in ahead.body]
    tour = tour_from(plan.cycle, 1)
    assert all(plan.cycle[cell] in board.beside(cell) for cell in tour)
    stand_ins = [0]
    if board.cells % 2 and not board.wrap:  # The corner can take the place of a cell between two of its neighbours.
        stand_ins = [plan.cycle[c] for c in board.beside(0) if plan.cycle[plan.cycle[c]] in board.beside(0)]
    assert sorted(tour) == [*range(stand_ins != [0], board.cells)]
    bodies = ([cell or twin for cell in body] for twin in stand_ins)
    assert any(tour_from(plan.cycle, each[-1])[: len(each)] == each[::-1] for each in bodies)


def hostile_food(style, free, plan, board, dice):
    """It knows the solver's cycle, which no real food does."""
    order = [cell for cell in tour_from(plan.cycle, max(plan.route[-1], int(plan.route[-1] == 0))) if cell in free]
    if style == "mixed":
        style = dice.choice(["next", "last", "corner", "any"])
    if style == "any" or not order:
        return dice.choice(sorted(free))
    return {"next": order[0], "last": order[-1], "corner": min(free)}[style]


@settings(max_examples=120)
@given(
    st.sampled_from(promised_worlds(36))
    | st.sampled_from([{"board": shape} for shape in ((3, 3), (3, 5), (5, 5), (7, 5), (3, 3, 3), (8, 8))]),
    st.sampled_from(["next", "last", "corner", "mixed", "any"]),
    st.integers(0, 2**32),
)
def test_the_invariant_holds_on_every_move_against_hostile_food(options, style, seed):
    game, dice = Game(seed=seed, **options), random.Random(seed)
    oracle, board = Oracle(game), game.board
    while not game.over:
        plan, action = PERFECT.plan(game), PERFECT.act(game)
        check_invariant(oracle, plan, board)
        oracle.step(action)
        assert oracle.body[0] == board.coordinates(plan.route[0])
        food = None
        if oracle.food is None and not oracle.ending:
            free = {int(np.ravel_multi_index(cell, board.shape)) for cell in oracle.open - set(oracle.body)}
            food = hostile_food(style, free, plan, board, dice)
            oracle.food = board.coordinates(food)
        game.step(action, food=food)
    assert game.ending == oracle.ending == "won"


@pytest.mark.parametrize("agent", ["perfect", "cycle"])
def test_every_small_box_is_filled(agent):
    for options in promised_worlds(40):
        report = snakelab.evaluate(agent, games=3, workers=1, **options)
        assert (report.win_rate, report.caveat) == (1, ""), options
        assert report.outcomes.steps.max() < math.prod(options["board"]) ** 2


@pytest.mark.parametrize("board", ["8x8", "7x7", "3x4x4"])
def test_it_wins_with_any_tolls(board):
    costs = np.random.default_rng(0).normal(0, 5, (40, 2 * len(Cost) + 1))
    with Arena(PERFECT, World().but(board=board)) as arena:
        assert (arena.play(0, 3, genomes=costs).endings == Ending.WON).all()


@pytest.mark.parametrize(
    ("board", "rules", "games", "most"),
    [
        ("10x10", "strict", 100, 1000),
        ("20x20", "strict", 8, 11_000),
        ("4^4", "strict", 8, 3000),
        ("3^4", "standard", 40, 930),
    ],
)
def test_it_is_quick(board, rules, games, most):
    report = snakelab.evaluate(PERFECT, board=board, rules=rules, games=games)
    assert report.win_rate == 1
    assert report.mean_steps_to_win < most


def test_a_game_does_not_depend_on_those_before_it():
    one, three = (snakelab.evaluate(PERFECT, board="7x8", games=30, workers=workers) for workers in (1, 3))
    *_, alone = PERFECT.play(Game("7x8", seed=0, number=29))
    assert one.outcomes.steps.tolist() == three.outcomes.steps.tolist()
    assert alone.steps == one.outcomes.steps[29]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"set": {"board.obstacles": [14, 15]}}, "obstacles"),
        ({"max_steps": 10_000}, "step limit"),
        ({"rules": "rays"}, "other than standard"),
        ({"set": {"rules.starve_per_cell": 2}}, "starve_per_cell=2"),
        ({"set": {"rules.start_length": 3}}, "start length of 3"),
        ({"board": "5x7", "rules": "strict"}, "all odd"),
    ],
)
def test_without_a_promise_it_says_so_and_plays_well(options, reason):
    report = snakelab.evaluate(PERFECT, games=20, **{"board": "6x6"} | options)
    assert reason in report.caveat == report.as_dict()["caveat"]
    assert report.mean_score > 0.9 * report.world.board.cells


def test_the_command_line_shows_the_caveat(cli):
    assert "can't promise" in cli("eval", "perfect", "--max-steps", 50, "--games", 2).out
    assert "promise" not in cli("eval", "perfect", "--games", 2).out


@settings(max_examples=60)
@given(games())
def test_it_makes_no_fatal_move_while_there_is_another(game):
    while not game.over and game.steps < 150:
        action = PERFECT.act(game)
        assert not game.is_fatal(action) or all(map(game.is_fatal, range(game.board.actions)))
        game.step(action)


def test_it_takes_over_a_position_that_has_a_cycle():
    game = drawn("""
        . . . . . .
        . 1 2 3 . .
        . . . 4 . .
        . . 6 5 . *
    """)
    check_invariant(Oracle(game), PERFECT.plan(game), game.board)
    assert [*PERFECT.play(game)][-1].ending == "won"


def test_it_admits_a_position_without_one():
    game = drawn("""
        * . 3 2 1 .
        . . 4 . . .
        7 6 5 . . .
        8 9 10 11 12 13
        19 18 17 16 15 14
        20 21 22 23 24 25
    """)
    assert "from this position" in PERFECT.plan(game).caveat


def test_a_promise_made_after_taking_over_is_kept():
    wins = 0
    for seed in range(30):
        snakelab.load("greedy").advance(game := Game("6x6", seed=seed), 90)
        promised = [not PERFECT.plan(each).caveat for each in PERFECT.play(game) if not each.over]
        assert promised == sorted(promised)
        assert game.ending == "won" or not any(promised)
        wins += game.ending == "won"
    assert wins >= 27


def test_cycle_says_why_it_cannot_play_a_map():
    with pytest.raises(InputError, match=r"cycle can't play.*obstacles"):
        snakelab.evaluate("cycle", set={"board.obstacles": [5]})


def test_it_takes_over_a_starving_snake_in_time():
    game = Game("10x10", seed=0).arrange([(5, 5)], food=(4, 5))
    for step in range(398):
        game.step(1 + 2 * (step % 2))
    game.step(PERFECT.act(game))
    assert game.score == 1

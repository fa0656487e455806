"""The solver's invariant, checked by the plain oracle on every move."""

import copy
import math
import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openings import failed_openings
from oracle import Oracle
from worlds import drawn, games, promised_worlds

import snakelab
from snakelab import Game, InputError
from snakelab.agents.solving.costs import TERMS
from snakelab.agents.solving.tuning import tuning_for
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


def check_invariant(oracle, plan, board, laps=2):
    """The route is safe and ends on the food in time, and a cycle of all cells but a spare then holds the body."""
    assert not plan.caveat
    assert oracle.hunger + len(plan.route) <= laps * board.cells
    ahead = copy.copy(oracle)
    ahead.body = list(oracle.body)
    for cell in plan.route:
        assert ahead.food is not None
        ahead.step(action_to(ahead, board.coordinates(cell)))
        assert ahead.ending in (None, "won")
    assert ahead.food is None
    body = [int(np.ravel_multi_index(cell, board.shape)) for cell in ahead.body][::-1]
    free = set(range(board.cells)) - set(body)
    if len(free) <= 1 and free <= set(board.beside(body[-1])):
        return

    tour = tour_from(plan.cycle, body[0])
    assert all(plan.cycle[cell] in board.beside(cell) for cell in tour)
    assert [cell for cell in tour if cell not in free] == body
    assert oracle.rules == "standard" or tour[: len(body)] == body
    spares = set(range(board.cells)) - set(tour)
    assert len(spares) == (board.cells % 2 and not board.wrap)
    for spare in spares if len(free) > 1 else ():
        assert any(plan.cycle[plan.cycle[cell]] in board.beside(spare) for cell in board.beside(spare))


def hostile_food(style, free, plan, dice):
    """It knows the solver's cycle, which no real food does."""
    order = [cell for cell in tour_from(plan.cycle, plan.route[-1]) if cell in free] if len(free) > 1 else []
    if style == "mixed":
        style = dice.choice(["next", "next", "last", "spare", "any"])
    if style == "any" or not order:
        return dice.choice(sorted(free))
    return {"next": order[0], "last": order[-1], "spare": min(free - set(order), default=order[0])}[style]


ODD = [
    {"board": shape, "set": {"rules.start_length": length}}
    for shape, length in (
        ((3, 3), 3),
        ((3, 5), 1),
        ((5, 5), 4),
        ((7, 5), 2),
        ((3, 3, 3), 1),
        ((9, 7), 4),
        ((3, 3, 7), 1),
    )
]


@settings(max_examples=150)
@given(
    st.sampled_from(promised_worlds(36, lengths=(1, 2, 3, 4))) | st.sampled_from([*ODD, {"board": (8, 8)}]),
    st.sampled_from(["next", "last", "spare", "mixed", "any"]),
    st.sampled_from([{}, {}, {"searches": 0}, {"searches": 1, "choices": 1, "visits": 1}]),
    st.integers(0, 2**32),
)
def test_the_invariant_holds_on_every_move_against_hostile_food(options, style, effort, seed):
    """With less effort the search often fails, and the solver has only its cycle to follow."""
    game, dice = Game(seed=seed, **options), random.Random(seed)
    oracle, board = Oracle(game), game.board
    laps = 1 if game.length == 1 and (board.wrap or board.cells % 2 == 0) else 2
    with patch.dict(tuning_for(board), effort):
        PERFECT.act(game)
    while not game.over:
        plan, action = PERFECT.plan(game), PERFECT.act(game)
        check_invariant(oracle, plan, board, laps)
        oracle.step(action)
        assert oracle.body[0] == board.coordinates(plan.route[0])
        food = None
        if oracle.food is None and not oracle.ending:
            free = {int(np.ravel_multi_index(cell, board.shape)) for cell in oracle.open - set(oracle.body)}
            food = hostile_food(style, free, plan, dice)
            oracle.food = board.coordinates(food)
        game.step(action, food=food)
    assert game.ending == oracle.ending == "won"


def test_every_straight_start_has_an_opening_wherever_the_food_is():
    larger = [
        {"board": shape, "rules": rules, "set": {"rules.start_length": 4, "rules.start_heading": "random"}}
        for shape, rules in (("15x17", "standard"), ("14x15", "strict"), ("4x21", "strict"), ("4x4x5", "strict"))
    ]
    for options in [*promised_worlds(20, lengths=(1, 2, 3, 4)), *larger]:
        failed, tried = failed_openings(World().but(**options))
        assert failed == 0 < tried, options


@pytest.mark.parametrize("agent", ["perfect", "cycle"])
def test_every_small_box_is_filled(agent):
    for options in promised_worlds(40):
        report = snakelab.evaluate(agent, games=3, workers=1, **options)
        assert (report.win_rate, report.caveat) == (1, ""), options
        assert report.outcomes.steps.max() < math.prod(options["board"]) ** 2


@pytest.mark.parametrize("board", ["8x8", "7x7", "3x4x4", "3x3x7", "11x15"])
def test_it_wins_with_any_costs(board):
    costs = np.random.default_rng(0).normal(0, 5, (20, 2 * TERMS))
    with Arena(PERFECT, World().but(board=board)) as arena:
        assert (arena.play(0, 3, genomes=costs).endings == Ending.WON).all()


@pytest.mark.parametrize(
    ("board", "rules", "games", "most"),
    [
        ("10x10", "strict", 100, 930),
        ("20x20", "strict", 8, 10_500),
        ("4^4", "strict", 8, 2100),
        ("3^4", "standard", 40, 560),
        ("4x6", "standard", 200, 86),
        ("5x5", "standard", 200, 110),
        ("3^3", "standard", 100, 110),
        ("15x17", "standard", 20, 5700),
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
        ({"set": {"rules.start_length": 5}}, "start length of 5"),
        ({"board": "5x7", "rules": "strict"}, "all odd"),
    ],
)
def test_without_a_promise_it_says_so_and_plays_well(options, reason):
    report = snakelab.evaluate(PERFECT, games=20, **{"board": "6x6"} | options)
    assert reason in report.caveat == report.as_dict()["caveat"]
    assert report.mean_score + report.world.rules.start_length > 0.9 * report.world.board.cells


def test_a_straight_start_of_up_to_four_is_promised_wherever_it_is():
    start = {"rules.start_length": 4, "rules.start": "centre", "rules.start_heading": "east"}
    report = snakelab.evaluate(PERFECT, board="15x17", games=3, set=start)
    assert (report.win_rate, report.caveat) == (1, "")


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

"""The sense `nearby`, against a plain description of the same cells."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import games, side_by_side

import snakelab
from snakelab import Game
from snakelab.senses.nearby import NAMES


def rows_of(game):
    return [dict(zip(NAMES, row, strict=True)) for row in game.observe("nearby", flat=False).tolist()]


def expected_row(oracle, action):
    head, direction = oracle.body[0], oracle.direction(action)
    waits = {cell: len(oracle.body) - age for age, cell in enumerate(oracle.body)}
    free, target = oracle.open - set(waits), oracle.beyond(head, direction)

    def around(cell):
        return [oracle.beyond(cell, oracle.direction(each)) for each in range(2 * len(oracle.shape))]

    def free_around(cell):
        return [other for other in around(cell) if other in free]

    last = list(free) if len(free) <= 16 else []
    beside = around(target) if target in oracle.open else []
    first = min((waits[cell] for cell in beside if cell in waits and cell != head), default=math.inf)
    passable = target in free or target == oracle.body[-1]
    beyond = [[each for each in around(cell) if each != target] for cell in free_around(target)] if passable else []
    return {
        "next: wall": target not in oracle.open,
        "next: body": target in waits,
        "next: food": target == oracle.food,
        "next: leaving": 4 / (waits.get(target, math.inf) + 3),
        "second: body": target in oracle.open and oracle.beyond(target, direction) in waits,
        "beside: share free": sum(cell in free for cell in beside) / (2 * len(oracle.shape) - 1),
        "beside: food": oracle.food in beside,
        "beside: tail": first == 1,
        "beside: first leaving": 4 / (first + 3),
        "beyond: dead end": any(not free.intersection(cells) for cells in beyond),
        "beyond: food": any(oracle.food in [target, *cells] for cells in beyond),
        "beyond: tail": any(oracle.body[-1] in cells for cells in beyond),
        "food side": np.sign(np.dot(oracle.offset(head), direction)),
        "fill": len(waits) / len(oracle.open),
        "last cells: in view": bool(last),
        "last cells: alone": 1 - 1 / (1 + sum(not free_around(cell) for cell in last)),
        "last cells: none by food": bool(last) and not free_around(oracle.food),
    }


@settings(max_examples=30)
@given(games(dimensions=(2, 4), longest=5), st.sampled_from(["hungry", "reckless"]))
def test_it_matches_a_plain_description(game, style):
    for oracle in side_by_side(game, style, limit=50):
        for action, row in enumerate(rows_of(game)):
            assert all(-1 <= value <= 1 for value in row.values())
            if not oracle.ending:
                expected = {name: float(value) for name, value in expected_row(oracle, action).items()}
                assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_it_depends_on_the_position_and_not_on_how_that_arose():
    for game in snakelab.load("ppo-any").play(Game("3^3", seed=1)):
        if game.length > 1 and not game.over:
            again = Game("3^3", seed=2).arrange(game.body, food=game.food)
            for row, other in zip(rows_of(game), rows_of(again), strict=True):
                assert row | {"hunger": 0, "hungry": 0} == other

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import games, side_by_side

from snakelab import Game, load
from snakelab.game.board import DOWN, LEFT, RIGHT, UP

SENSES = ["rays", "ray-distances", "neighbours", "danger", "tutorial"]


def check(game, sense, every=1):
    for oracle in side_by_side(game, "hungry", limit=500):
        if game.steps % every == 0 and game.food:
            expected = getattr(oracle, f"sense_{sense.replace('-', '_')}")()
            np.testing.assert_allclose(game.observe(sense), np.ravel(expected).astype(float), atol=1e-6)


@pytest.mark.parametrize("sense", SENSES)
@settings(max_examples=120)
@given(game=games(dimensions=(2, 2), longest=9), every=st.sampled_from([1, 1, 3]))
def test_agrees_with_the_oracle(sense, game, every):
    check(game, sense, every)


@pytest.mark.parametrize("sense", ["grid", "planes"])
@given(game=games(dimensions=(2, 4)))
def test_whole_boards_agree_with_the_oracle(sense, game):
    check(game, sense, every=5)
    assert game.observe(sense, flat=False).shape[-game.board.dimensions :] == game.board.shape


@settings(max_examples=200)
@given(games(dimensions=(2, 2), longest=12) | games(dimensions=(3, 5)), st.integers(1, 3), st.booleans())
def test_the_window_agrees_with_the_oracle(game, radius, relative):
    flat = game.board.dimensions == 2
    radius, relative = radius if game.board.dimensions < 5 else 1, relative and flat
    for oracle in side_by_side(game, "hungry", limit=150):
        if game.food and (flat or game.steps % 10 == 0):
            seen = game.observe(f"window:{radius}", relative=relative)
            np.testing.assert_allclose(seen, np.array(oracle.sense_window(radius, relative), float), atol=1e-6)


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("board", ["3x150", "150x3", "64x64", "65x70"])
def test_rays_longer_than_one_word(board, wrap):
    check(Game(board, wrap=wrap, seed=1), "ray-distances")

    rows, columns = Game(board).board.shape
    loop = [(0, c) for c in range(columns)] + [(r, columns - 1) for r in range(1, rows)]
    loop += [(rows - 1, c) for c in range(columns - 2, -1, -1)] + [(r, 0) for r in range(rows - 2, 1, -1)]
    for body in (loop, loop[::-1]):
        check(Game(board, wrap=wrap, seed=1).arrange(body), "ray-distances")


def test_rays_matches_the_original(reference):
    positions = [json.loads(line) for line in (reference / "rays-positions.jsonl").read_text().splitlines()]
    assert len(positions) == 120
    headings = {"north": UP, "east": RIGHT, "south": DOWN, "west": LEFT}
    game, agent = Game("30x30", rules="rays"), load(reference / "rays-best.json")
    for position in positions:
        game.arrange(position["body"], heading=headings[position["heading"]], food=position["food"])
        np.testing.assert_allclose(game.observe("rays"), position["inputs"], atol=1e-4)
        np.testing.assert_allclose(agent.scores(game)[[UP, RIGHT, DOWN, LEFT]], position["outputs"], atol=1e-4)

"""Obstacles drawn at random."""

import numpy as np
import pytest

from snakelab import Game, InputError


@pytest.mark.parametrize(("sides", "count"), [("8x8", 0), ("8x8", 6), ("8x8", 62), ("3^4", 40), ("100x100", 3000)])
def test_there_are_as_many_as_were_asked_for(sides, count):
    """A board refuses obstacles that cut it in two."""
    for seed in range(3):
        assert len(Game(f"{sides}+{count}@{seed}").board.obstacles) == count


def test_the_seed_alone_decides_them():
    assert Game("8x8+6", seed=1).board == Game("8x8+6@0", seed=2).board != Game("8x8+6@1").board
    assert Game("8x8+6@3").board.obstacles == (10, 35, 40, 51, 53, 57)


def test_any_cell_may_be_one():
    counts = np.bincount([cell for seed in range(600) for cell in Game(f"4x4+2@{seed}").board.obstacles])
    assert (len(counts), counts.min() > 45, counts.max() < 110) == (16, True, True)


@pytest.mark.parametrize(
    ("board", "fault"), [("4x4+15", "at most 14"), ("1000x1000+5", "up to 262,144"), ("4x4+", "not a board")]
)
def test_refusals(board, fault):
    with pytest.raises(InputError, match=fault):
        Game(board)

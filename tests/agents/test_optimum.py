"""The benchmark that finds the exact optimum, against the same found plainly."""

import itertools
import math
import runpy
from functools import cache
from pathlib import Path
from statistics import fmean

import pytest

from snakelab import InputError
from snakelab.game import World

optimum = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "optimum.py"))["optimum"]


def plain_optimum(shape, strict):
    cells = set(itertools.product(*map(range, shape)))

    @cache
    def value(body):
        return fmean(to_eat(body, food) for food in cells - set(body)) if len(body) < len(cells) else 0

    def to_eat(start, food):
        best, seen, bodies, steps = math.inf, {start}, {start}, 1
        while bodies:
            moves = [(body, cell) for body in bodies for cell in cells if math.dist(cell, body[0]) == 1]
            best = min([best, *(steps + value((food, *body)) for body, cell in moves if cell == food)])
            safe = [(body, cell) for body, cell in moves if cell not in (food, *(body if strict else body[:-1]))]
            bodies, steps = {(cell, *body[:-1]) for body, cell in safe} - seen, steps + 1
            seen |= bodies
        return best

    return fmean(value((cell,)) for cell in cells)


@pytest.mark.parametrize("rules", ["standard", "strict"])
@pytest.mark.parametrize("shape", [(2, 2), (2, 4), (3, 3), (2, 2, 2)])
def test_it_agrees_with_a_plain_search(shape, rules):
    found = optimum(World().but(board=shape, rules=rules))
    assert found == pytest.approx(plain_optimum(shape, rules == "strict"))
    assert math.isinf(found) == (shape == (3, 3) and rules == "strict")


def test_it_refuses_a_board_past_its_limit():
    with pytest.raises(InputError, match="at most 62 cells"):
        optimum(World().but(board="8x8"))

"""The exact optimum of a small board: the least mean steps to fill it of any player that never loses.

python benchmarks/optimum.py 5x5 4x6 --rules standard

Starving is left out, and the snake starts as one cell anywhere. It is dynamic programming from the full board
backwards. A body's value is the mean, over the places of the food, of the cheapest way to eat it plus the value of
the longer body.
"""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from snakelab import InputError
from snakelab.game import NONE, WALL, Board, World
from snakelab.jit import kernel

MOST_CELLS, MOST_BODIES = 62, 20_000_000


class Level(NamedTuple):
    """Every body of one length. The levels are a trie that grows at the head, so nothing is hashed."""

    cells: np.ndarray  # [body] a bit for each cell that it covers
    heads: np.ndarray  # [body]
    grown: np.ndarray  # [body, action] the body of the next level that eating there makes, or NONE
    moved: np.ndarray  # [body, action] the body of this level that moving there makes, or NONE; the tail's cell is safe


def levels_of(board: Board) -> list[Level]:
    if board.size > MOST_CELLS or board.obstacles:
        raise InputError(f"The optimum needs a box of at most {MOST_CELLS} cells.")
    neighbours, levels, total = board.graph.neighbours, [], 0
    heads, moved = np.arange(board.size), neighbours
    cells = 1 << heads
    while len(heads):
        if (total := total + len(heads)) > MOST_BODIES:
            raise InputError(f"{board} has over {MOST_BODIES:,} bodies, too many to solve.")
        ahead = neighbours[heads]
        bodies, actions = np.nonzero((ahead != WALL) & (cells[:, None] >> ahead.clip(0) & 1 == 0))
        grown = np.full(ahead.shape, NONE, np.int32)
        grown[bodies, actions] = np.arange(len(bodies))
        levels.append(Level(cells, heads, grown, moved))
        # A longer body less its tail is its parent after the same move, and it moves as that one grows.
        heads, moved = ahead[bodies, actions].astype(np.int64), grown[moved[bodies, actions]]
        cells = cells[bodies] | 1 << heads
    return levels


@kernel
def _relax(steps: np.ndarray, cells: np.ndarray, moved: np.ndarray) -> bool:
    """One sweep of Bellman and Ford over `steps[body, food]`. Says whether anything changed."""
    changed = False
    for body in range(len(steps)):
        for onward in moved[body]:
            for food in range(steps.shape[1] if onward != NONE else 0):
                better = (steps[onward, food] + 1 < steps[body, food]) & ((cells[body] >> food) & 1 == 0)
                steps[body, food] = steps[onward, food] + 1 if better else steps[body, food]
                changed |= better
    return changed


def optimum(world: World) -> float:
    """Infinite where no player can be sure to win."""
    board, values = world.board, np.empty(0)
    for length, level in reversed(list(enumerate(levels_of(board), 1))):
        if length == board.size:
            values = np.zeros(len(level.heads))
            continue
        steps = np.full((len(level.heads), board.size), np.inf)
        bodies, actions = np.nonzero(level.grown != NONE)
        steps[bodies, board.graph.neighbours[level.heads[bodies], actions]] = 1 + values[level.grown[bodies, actions]]
        moved = np.where((level.grown == NONE) & world.rules.tail_fatal, NONE, level.moved).astype(np.int32)
        while _relax(steps, level.cells, moved):
            pass
        free = level.cells[:, None] >> np.arange(board.size) & 1 == 0
        values = steps.mean(axis=1, where=free)
    return float(values.mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="+")
    parser.add_argument("--rules", choices=["standard", "strict"], default="standard")
    parser.add_argument("--wrap", action="store_true")
    options = parser.parse_args()
    try:
        for name in options.boards:
            world = World().but(board=name, rules=options.rules, wrap=options.wrap)
            steps = optimum(world)
            print(f"{world}: " + (f"{steps:.3f} steps" if steps < np.inf else "no player is sure to win"), flush=True)
    except InputError as error:
        sys.exit(str(error))

"""Laying a board of any dimension out flat, as 2-D slices side by side."""

from functools import lru_cache, reduce

import numpy as np

GAP = -1


def flat_steps(shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """For each axis, the rows and columns that one step along it moves.

    The last two axes are a slice's rows and columns. Going back from there, axes run across and down in
    turn, with a wider gap for each pair.
    """
    steps, height, width = [(1, 0), (0, 1)], shape[-2], shape[-1]
    for level, side in enumerate(reversed(shape[:-2])):
        gap = 1 + level // 2
        if level % 2 == 0:
            steps.insert(0, (0, width + gap))
            width = side * (width + gap) - gap
        else:
            steps.insert(0, (height + gap, 0))
            height = side * (height + gap) - gap
    return steps


@lru_cache(maxsize=4)
def tiling(shape: tuple[int, ...]) -> np.ndarray:
    """A 2-D grid of cell numbers, with GAP between slices."""
    rows, columns = (
        reduce(np.add.outer, [np.arange(side) * step for side, step in zip(shape, steps, strict=True)]).ravel()
        for steps in zip(*flat_steps(shape), strict=True)
    )
    tiles = np.full((rows[-1] + 1, columns[-1] + 1), GAP)
    tiles[rows, columns] = np.arange(len(rows))
    return tiles

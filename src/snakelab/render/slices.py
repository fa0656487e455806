"""Laying a board of any dimension out flat, as 2-D slices side by side."""

from functools import lru_cache

import numpy as np

GAP = -1


@lru_cache(maxsize=4)
def tiling(shape: tuple[int, ...]) -> np.ndarray:
    """A 2-D grid of cell numbers, with GAP between slices.

    The last two axes are a slice's rows and columns. Going back from there, axes run across and down in
    turn, with a wider gap for each pair.
    """
    tiles = np.arange(np.prod(shape)).reshape(shape)
    for level in range(len(shape) - 2):
        gap, across = 1 + level // 2, level % 2 == 0
        padding = [(0, 0)] * tiles.ndim
        padding[-1 if across else -2] = (0, gap)
        tiles = np.pad(tiles, padding, constant_values=GAP)
        if across:
            tiles = tiles.swapaxes(-3, -2).reshape(*tiles.shape[:-3], tiles.shape[-2], -1)[..., :-gap]
        else:
            tiles = tiles.reshape(*tiles.shape[:-3], -1, tiles.shape[-1])[..., :-gap, :]
    return tiles

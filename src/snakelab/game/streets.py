"""One-way streets: each line of cells has a direction, which alternates from one line to the next."""

import numpy as np

from snakelab.game.board import Board


def streets(board: Board) -> np.ndarray:
    """[cell, action] whether the move goes the way of its street. In 2-D, row 0 runs right and column 0 runs up.

    A snake that obeys them on an even 2-D board walks around a tree of 2×2 blocks, and leaves no gap one cell wide.
    """
    coordinates = board.graph.coordinates
    others = coordinates.sum(axis=1, keepdims=True, dtype=np.int32) - coordinates
    forward = (others + np.arange(board.dimensions, dtype=np.int32)) % 2 == 1
    return np.hstack([forward, ~forward])

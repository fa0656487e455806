"""A fixed Hamiltonian cycle of a box: its tour.

A walled box with only odd sides has no such cycle, so one cell is left out: the spare. The tour's spare is corner
cell 0. Its twin, the cell diagonally beside it, lies between two of its neighbours, so a snake can take either.
"""

from functools import lru_cache

import numpy as np

from snakelab.game import NONE, Board, Position
from snakelab.jit import inlined, read_only

CORNER = 0


@inlined
def action_to(game: Position, cell: int) -> int:
    """The move from the head to a cell, or NONE if there is none or it isn't safe."""
    for action in range(game.board.neighbours.shape[1]):
        leads_there = game.board.neighbours[game.snake.head, action] == cell
        if leads_there and game.effect(action) == action and not game.is_fatal(action):
            return action
    return NONE


def has_spare(board: Board) -> bool:
    return board.size % 2 == 1 and not board.wrap and not board.obstacles


def twin_of_corner(board: Board) -> int:
    return int(_unfolded(board)[1, 1]) if has_spare(board) else NONE


@lru_cache(maxsize=8)
def tour_of(board: Board) -> np.ndarray:
    """Its cells in order. A board with obstacles has none."""
    if board.obstacles:
        return read_only(np.empty(0, np.int32))
    sheet = _unfolded(board)
    return read_only(_odd_tour(sheet) if has_spare(board) else _comb(sheet.T if board.size % 2 else sheet))


def _zigzag(rows: np.ndarray) -> np.ndarray:
    """Row after row, every second one backwards."""
    rows = rows.copy()
    rows[1::2] = rows[1::2, ::-1]
    return rows.ravel()


def _unfolded(board: Board) -> np.ndarray:
    """The cells as a 2-D sheet whose neighbours are neighbours on the board. Its height is even if any side is."""
    axis = min(range(board.dimensions), key=lambda axis: board.shape[axis] % 2)
    cells = np.moveaxis(np.arange(board.size, dtype=np.int32).reshape(board.shape), axis, 0)
    order = np.zeros(1, int)
    for side in cells.shape[:0:-1]:
        order = _zigzag(np.add.outer(len(order) * np.arange(side), order))
    return cells.reshape(len(cells), -1)[:, order]


def _comb(sheet: np.ndarray) -> np.ndarray:
    """Zigzag down and return up the first column. With an odd number of rows, the last one has to wrap."""
    return np.concatenate([_zigzag(sheet[:, 1:]), sheet[::-1, 0]])


def _odd_tour(sheet: np.ndarray) -> np.ndarray:
    """A comb without its corner, in which the top two rows zigzag sideways."""
    return np.concatenate([_zigzag(sheet[1::-1, 1:].T), _zigzag(sheet[2:, :0:-1]), sheet[:0:-1, 0]])

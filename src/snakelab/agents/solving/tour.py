"""The graph on which the solvers play, with a Hamiltonian cycle of it.

A walled box with only odd sides has no such cycle. Its corner cell 0 is therefore left out, and shares a place
with its twin, the cell diagonally beside it. The twin keeps only the two neighbours that it has in common with
the corner, so a snake that passes that place can take either cell.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from snakelab.game import NONE, WALL, Board, Position
from snakelab.jit import compiled, read_only

_CORNER = 0


@compiled
class TourGraph(NamedTuple):
    """A place has the number of its cell."""

    neighbours: np.ndarray  # [place, action] where the action leads, or WALL
    places: np.ndarray  # [n] in the order of the tour, unless there are obstacles
    tour: np.ndarray  # [place] the next place; all NONE if there are obstacles
    twin: int  # or NONE
    gates: np.ndarray  # [2] the twin's neighbours; empty without one

    def place(self, cell: int) -> int:
        return self.twin if cell == _CORNER and self.twin != NONE else cell

    def action_to(self, game: Position, place: int) -> int:
        """The move from the head to a place, or NONE if it isn't safe. Of two cells, it takes the one with the food."""
        snake = game.snake
        cell = _CORNER if place == self.twin and snake.food == _CORNER else place
        for action in range(self.neighbours.shape[1]):
            leads_there = game.board.neighbours[snake.head, action] == cell
            if leads_there and game.effect(action) == action and not game.is_fatal(action):
                return action
        return NONE


def has_twin(board: Board) -> bool:
    return board.size % 2 == 1 and not board.wrap and not board.obstacles


@lru_cache(maxsize=8)
def tour_graph(board: Board) -> TourGraph:
    neighbours, tour, twin = board.graph.neighbours, np.full(board.size, NONE, np.int32), NONE
    gates = np.empty(0, np.int32)
    if board.obstacles:
        return TourGraph(neighbours, board.graph.open_cells, tour, twin, gates)
    sheet = _unfolded(board)
    places = _odd_tour(sheet) if has_twin(board) else _comb(sheet.T if board.size % 2 else sheet)
    tour[places] = np.roll(places, -1)
    if has_twin(board):
        twin, gates = int(sheet[1, 1]), np.array([sheet[0, 1], sheet[1, 0]], np.int32)
        neighbours = np.where(np.isin(neighbours, [_CORNER, twin]), WALL, neighbours).astype(np.int32)
        neighbours[gates] = np.where(board.graph.neighbours[gates] == _CORNER, WALL, board.graph.neighbours[gates])
        neighbours[twin, ~np.isin(neighbours[twin], gates)] = neighbours[_CORNER] = WALL
    return TourGraph(read_only(neighbours), read_only(places), tour, twin, gates)  # as the board's own arrays are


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

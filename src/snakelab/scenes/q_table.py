"""A Q-table of the sense `danger`, with a verdict on each state's best move."""

import numpy as np

from snakelab.agents import Moves
from snakelab.game import MOVE_NAMES
from snakelab.scenes.messages import TableCell, TableInfo
from snakelab.senses.danger import DIRECTIONS, SENSE, SIDES
from snakelab.senses.lines import COMPASS


def sensible_moves(state: int) -> set[str]:
    """The safe moves that near the food, or else all the safe ones."""
    direction, blocked = divmod(state, 16)
    rows, columns = np.argwhere(direction == DIRECTIONS)[0] - 1
    nearer = {"up": rows < 0, "down": rows > 0, "left": columns < 0, "right": columns > 0}
    safe = {side for place, side in enumerate(SIDES) if not blocked & (8 >> place)}
    return {side for side in safe if nearer[side]} or safe


_SENSIBLE = [sensible_moves(state) for state in range(16 * len(COMPASS))]


def table_info(sense: str | None, table: np.ndarray, visited: np.ndarray, moves: Moves) -> TableInfo | None:
    """None for a table of any other sense, whose states mean something else."""
    if sense != SENSE.name:
        return None
    names = list(moves.order or MOVE_NAMES)

    def cell(scores: list[float], best: int, seen: bool, sensible: set[str]) -> TableCell:
        if not seen:
            return TableCell(move=None, verdict="unvisited", scores=scores)
        if not sensible:
            return TableCell(move=names[best], verdict="trapped", scores=scores)
        return TableCell(move=names[best], verdict="sensible" if names[best] in sensible else "poor", scores=scores)

    states = map(cell, table.round(2).tolist(), table.argmax(axis=1).tolist(), visited.tolist(), _SENSIBLE)
    return TableInfo(directions=list(COMPASS), sides=list(SIDES), moves=names, states=list(states))

"""How hard the solver searches each kind of board, and what it takes a step to cost. None of it bears on winning."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from snakelab.game import Board

_HUGE = 2500  # cells of a plane on which more visits cost much time and save few steps


class Effort(NamedTuple):
    searches: int  # for one plan
    choices: int  # the routes that one search offers; with more than one, a network chooses
    visits: int  # how many paths may go on from one cell
    alike: int  # how many of those at the same time
    kicks: int  # see `Cover`
    patience: int  # the most moves that a step may add to the wait for the tail
    gaps: float  # the fill up to which it leaves free cells behind, where the rules allow


def kind_of(board: Board) -> str:
    """The name of the table of tuning.toml that suits a board."""
    if board.dimensions > 2:
        return "small-deep" if board.size < 50 else "deep" if board.size < 150 else "large-deep"
    if board.size < 150:
        return "small" if board.size < 50 else "medium"
    return "large-odd" if board.size % 2 else "large"


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def tuning_for(board: Board) -> dict[str, Any]:
    return _tables()[kind_of(board)]


def effort_for(board: Board) -> Effort:
    effort = Effort._make(tuning_for(board)[name] for name in Effort._fields)
    return effort._replace(visits=1) if board.dimensions == 2 and board.size > _HUGE else effort

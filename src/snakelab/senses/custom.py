"""Users' own senses."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from snakelab.errors import InputError, blaming, require_known
from snakelab.game import Board, Games, Position, World
from snakelab.jit import compiled, kernel
from snakelab.jit.foreign import Callee, call_address, checked, flat_numbers
from snakelab.senses.catalogue import built_in_senses
from snakelab.senses.sense import Assist, Fitted, Sense
from snakelab.senses.view import VIEW_NAMES, view_of
from snakelab.usercode import UsersFunction, marker

_COUNT_ONLY = -1
_LARGEST = float(np.finfo(np.float32).max)


def sense(
    function: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    inputs: Sequence[str] | None = None,
    per_move: bool = False,
    assist: Assist = "none",
) -> Any:
    """Mark a function as a sense: `function(game)` returns a tuple, list or array of numbers.

    With `per_move` it is `function(game, action)`, and a network scores each move. `inputs` names the numbers.
    """
    require_known("assist label", [assist], get_args(Assist))
    return marker("sense", function, name, built_in_senses(), partial(_sense_of, inputs, per_move, assist))


@compiled
class Custom(NamedTuple):
    address: int  # of the compiled `write`
    width: int  # of one row

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        call_address(self.address, (game, out, self.width))


@kernel
def _count_inputs(games: Games, sensor: Custom, out: np.ndarray) -> int:
    games.begin(0, 0)
    return call_address(sensor.address, (games.at(0), out, sensor.width))


def _sense_of(inputs: Sequence[str] | None, per_move: bool, assist: Assist, users: UsersFunction) -> Sense:
    function, nothing = users.function, np.empty(0, np.float32)
    if len(inspect.signature(function).parameters) != 1 + per_move:
        raise InputError(f"{users} must take {'(game, action)' if per_move else '(game)'}.")

    @cache
    def writer() -> Callee:
        examples, file = (World().games(1).at(0), nothing, 0), Path(function.__code__.co_filename).name
        with blaming(f"{users} can't be compiled"):
            return Callee(_writer(checked(function), per_move), examples, file, VIEW_NAMES)

    def fit(board: Board) -> Fitted:
        address = writer().address
        with users:
            width = _count_inputs(World(board).games(1), Custom(address, _COUNT_ONLY), nothing)
        if width == 0 or (inputs is not None and len(inputs) != width):
            raise InputError(f"{users} returns {width} numbers, and needs {len(inputs or [1])}.")
        names = inputs or [f"input {index}" for index in range(width)]
        return Fitted(Custom(address, width), names, bounds=(-_LARGEST, _LARGEST))

    summary = (function.__doc__ or "Your own.").strip().splitlines()[0]
    return Sense(users.name, summary, fit, per_move, assist, blame=users)


def _writer(function: Callable[..., Any], per_move: bool) -> Callable[..., int]:
    def write(game: Position, out: np.ndarray, width: int) -> int:
        view = view_of(game)
        for row in range(game.board.neighbours.shape[1] if per_move else 1):
            values = flat_numbers(function(view, row) if per_move else function(view))
            if width == _COUNT_ONLY:
                return len(values)
            if len(values) != width:
                raise ValueError("it must always return the same number of values")
            for index in range(width):
                out[row * width + index] = values[index]
                if not math.isfinite(out[row * width + index]):
                    raise ValueError("it returned NaN or infinity")
        return width

    return write

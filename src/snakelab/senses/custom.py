"""Users' own senses."""

import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from snakelab.errors import InputError, blaming, require_known
from snakelab.game import Board, Games, Position, World
from snakelab.jit import compiled, kernel
from snakelab.jit.foreign import Callee, call_address, checked, flat_numbers, texts_for
from snakelab.senses.catalogue import built_in_senses, find_sense
from snakelab.senses.sense import Assist, Fitted, Sense
from snakelab.senses.view import VIEW_NAMES, Borrowed, View, viewer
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
    borrowed: tuple[Borrowed, ...]

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        call_address(self.address, (game, self.borrowed, memory, out, self.width))


@kernel
def _count_inputs(games: Games, sensor: Custom, memory: np.ndarray, out: np.ndarray) -> int:
    games.begin(0, 0)
    return call_address(sensor.address, (games.at(0), sensor.borrowed, memory, out, sensor.width))


def observed_by(users: UsersFunction) -> dict[str, Sense]:
    """The senses that it passes to `game.observe`, which must be defined before it."""
    found = {}
    for text in sorted(texts_for("observe", users.function) - {users.name}):
        with suppress(InputError):
            found[text] = find_sense(text)
    return found


def borrow(senses: Iterable[Sense], board: Board) -> tuple[tuple[Borrowed, ...], int]:
    """And the length of the memory, in which theirs follow a copy of the board's shape."""
    borrowed, end = [], board.dimensions
    for sense in senses:
        fitted = sense.fit(board)
        borrowed.append(Borrowed(fitted.sensor, sense.shape(board, fitted)[0], end, end := end + fitted.memory))
    return tuple(borrowed), end


def _sense_of(inputs: Sequence[str] | None, per_move: bool, assist: Assist, users: UsersFunction) -> Sense:
    function, nothing = users.function, np.empty(0, np.float32)
    if not inspect.isfunction(function) or len(inspect.signature(function).parameters) != 1 + per_move:
        raise InputError(f"{users} must be a plain function, and take {'(game, action)' if per_move else '(game)'}.")
    observed, writer = observed_by(users), list[Callee]()

    def fit(board: Board) -> Fitted:
        games, (borrowed, words) = World(board).games(1), borrow(observed.values(), board)
        memory = np.zeros(words, np.int64)
        if not writer:
            write, file = _writer(checked(function), viewer([*observed]), per_move), Path(function.__code__.co_filename)
            with blaming(f"{users} can't be compiled"):
                writer.append(Callee(write, (games.at(0), borrowed, memory, nothing, 0), file.name, VIEW_NAMES))
        with users:
            width = _count_inputs(games, Custom(writer[0].address, _COUNT_ONLY, borrowed), memory, nothing)
        if width == 0 or (inputs is not None and len(inputs) != width):
            raise InputError(f"{users} returns {width} numbers, and needs {len(inputs or [1])}.")
        names = inputs or [f"input {index}" for index in range(width)]
        return Fitted(Custom(writer[0].address, width, borrowed), names, words, bounds=(-_LARGEST, _LARGEST))

    summary = (function.__doc__ or "Your own.").strip().splitlines()[0]
    most_help = max([assist, *(sense.assist for sense in observed.values())], key=get_args(Assist).index)
    return Sense(users.name, summary, fit, per_move, most_help, users=users)


def _writer(function: Callable[..., Any], view_of: Callable[..., View], per_move: bool) -> Callable[..., int]:
    def write(game: Position, borrowed: tuple, memory: np.ndarray, out: np.ndarray, width: int) -> int:
        for row in range(game.board.neighbours.shape[1] if per_move else 1):
            view = view_of(game, borrowed, memory)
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

"""Users' own senses.

A user's function is compiled afresh in each process, so an edit always takes effect. The play loop calls it
through its address, so the loop itself stays in the cache.
"""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import overload, register_jitable

from snakelab.errors import InputError, unknown
from snakelab.game.board import Board
from snakelab.game.engine import Games
from snakelab.game.position import Position
from snakelab.game.world import World
from snakelab.jit import compiled, intrinsic, kernel
from snakelab.senses.catalogue import USERS_SENSES, built_in_senses
from snakelab.senses.sense import Assist, Fitted, Sense
from snakelab.senses.view import VIEW_NAMES, view_of

_COUNT_ONLY = -1
_LARGEST = float(np.finfo(np.float32).max)
_marks: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {}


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

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        title = name or function.__name__
        if title in built_in_senses():
            raise InputError(f"There is a built-in sense called '{title}'. Give yours another name.")
        if assist not in get_args(Assist):
            raise unknown("assist label", assist, get_args(Assist))
        if len(inspect.signature(function).parameters) != 1 + per_move:
            raise InputError(f"The sense '{title}' must take {'(game, action)' if per_move else '(game)'}.")
        summary = (function.__doc__ or "Your own.").strip().splitlines()[0]
        USERS_SENSES[title] = Sense(title, summary, _fitter(function, title, inputs, per_move), per_move, assist)
        _marks[title] = function, {"name": title, "inputs": inputs, "per_move": per_move, "assist": assist}
        return function

    return register(function) if function else register


def marked(name: str | None) -> tuple[Any, ...]:
    """What `mark_again` needs to give another process this sense, if it is a user's."""
    return _marks[str(name)] if name in USERS_SENSES else ()


def mark_again(*mark: Any) -> None:
    if mark:
        sense(mark[0], **mark[1])


@contextmanager
def blaming_users_sense(name: str | None) -> Iterator[None]:
    """Report what a user's sense raises as the user's mistake. No other compiled code raises anything."""
    try:
        yield
    except (ArithmeticError, AssertionError, LookupError, RuntimeError, TypeError, ValueError) as error:
        if name not in USERS_SENSES or isinstance(error, InputError):
            raise
        raise InputError(f"The sense '{name}' raised {type(error).__name__}: {error}") from error


@intrinsic
def _call(_: Any, address: Any, game: Any, out: Any, width: Any) -> Any:
    """Call a compiled `write` by Numba's own convention, which passes its exceptions on."""
    arguments = game, out, types.int64

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function = builder.inttoptr(args[0], convention.get_function_type(types.int64, arguments).as_pointer())
        status, count = convention.call_function(builder, function, types.int64, arguments, args[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return count

    return types.int64(types.int64, *arguments), emit


@compiled
class Custom(NamedTuple):
    address: int
    width: int

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        _call(self.address, game, out, self.width)


@kernel
def _count_inputs(games: Games, address: int, out: np.ndarray) -> int:
    games.begin(0, 0)
    return _call(address, games.at(0), out, _COUNT_ONLY)


def _fitter(
    function: Callable[..., Any], name: str, inputs: Sequence[str] | None, per_move: bool
) -> Callable[[Board], Fitted]:
    @cache
    def compiled_writer() -> Any:
        arguments = numba.typeof(World().games(1).at(0)), types.float32[::1], types.int64
        try:
            return _writer(function, per_move, types.int64(*arguments))
        except (NumbaError, UnsupportedBytecodeError) as error:
            raise InputError(f"The sense '{name}' can't be compiled: {_gist(error, function)}") from error

    def fit(board: Board) -> Fitted:
        result = compiled_writer()
        address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        with blaming_users_sense(name):
            width = _count_inputs(World(board).games(1), address, np.empty(0, np.float32))
        if width == 0 or (inputs is not None and len(inputs) != width):
            raise InputError(f"The sense '{name}' returns {width} numbers, and needs {len(inputs or [1])}.")
        names = inputs or [f"input {index}" for index in range(width)]
        return Fitted(Custom(address, width), names, bounds=(-_LARGEST, _LARGEST))

    return fit


def _writer(function: Callable[..., Any], per_move: bool, signature: Any) -> Any:
    _admit_helpers(function, set())
    users = numba.njit(boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)

    def write(game: Position, out: np.ndarray, width: int) -> int:
        view = view_of(game)
        for row in range(game.board.neighbours.shape[1] if per_move else 1):
            values = _numbers(users(view, row) if per_move else users(view))
            if width == _COUNT_ONLY:
                return len(values)
            if len(values) != width:
                raise ValueError("it must always return the same number of values")
            _store(values, out, row * width)
        return width

    dispatcher = numba.njit(signature, no_cpython_wrapper=True, no_cfunc_wrapper=True)(write)
    return dispatcher.overloads[signature.args]


def _admit_helpers(function: Callable[..., Any], seen: set[str]) -> None:
    """Let a sense call the plain functions of its own file."""
    for name in set(function.__code__.co_names) - seen:
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__globals__ is function.__globals__:
            seen.add(name)
            register_jitable(boundscheck=True)(helper)
            _admit_helpers(helper, seen)


def _numbers(values: Any) -> Any:
    """What a sense returned, as a flat sequence. Only compiled code calls this."""


@overload(_numbers, strict=False)  # type: ignore[untyped-decorator]
def _numbers_of(values: Any) -> Any:
    if isinstance(values, types.Array):
        return lambda values: values.ravel()
    if isinstance(values, types.BaseTuple):
        return lambda values: _as_floats(values)
    if isinstance(values, types.List):
        return lambda values: values
    raise numba.TypingError(f"it must return a tuple, list or array of numbers, not {values}")


@intrinsic
def _as_floats(_: Any, values: Any) -> Any:
    """A tuple of booleans, integers and floats as floats alone, so that a loop can go over it."""
    if not all(isinstance(kind, types.Boolean | types.Integer | types.Float) for kind in values):
        raise numba.TypingError(f"it must return a flat tuple of numbers, not {values}")
    result = types.UniTuple(types.float32, len(values))
    return result(values), lambda context, builder, signature, args: context.cast(builder, args[0], values, result)


@register_jitable  # type: ignore[untyped-decorator]
def _store(values: Sequence[float], out: np.ndarray, start: int) -> None:
    for index in range(len(values)):
        out[start + index] = values[index]
        if not math.isfinite(out[start + index]):
            raise ValueError("it returned NaN or infinity")


def _gist(error: Exception, function: Callable[..., Any]) -> str:
    """The cause and the line, from Numba's pages of explanation."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if ours := re.search("it must return.*", text):
        return f"{ours[0][:200]}."
    cause = next(line for line in text.splitlines() if line.strip() and not line.startswith("Failed in"))
    if missing := re.match(r"Unknown attribute '(\w+)' of type View", cause):
        cause = str(unknown("attribute", missing[1], VIEW_NAMES))
    file = re.escape(Path(function.__code__.co_filename).name)
    line = re.search(rf'{file}", line (\d+)', text)
    return (f"line {line[1]}: " if line else "") + cause.strip()[:300]

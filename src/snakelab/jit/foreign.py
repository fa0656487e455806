"""Compiling functions from outside this package, and calling them from its kernels.

Such a function is compiled afresh in each process, so an edit always takes effect. A kernel calls it through its
address, so the kernel itself stays in the cache.
"""

import inspect
import re
from collections.abc import Callable, Collection
from typing import Any

import numba
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic, overload, register_jitable

from snakelab.errors import InputError, unknown

_UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """For compiled code to call, with its indices checked. It may call the plain functions of its own file."""
    _admit_helpers(function, set())
    return numba.njit(boundscheck=True, **_UNWRAPPED)(function)


def _admit_helpers(function: Callable[..., Any], seen: set[str]) -> None:
    for name in set(function.__code__.co_names) - seen:
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__globals__ is function.__globals__:
            seen.add(name)
            register_jitable(boundscheck=True)(helper)
            _admit_helpers(helper, seen)


class Callee:
    """A function that returns an integer, compiled for arguments like these. Its address lasts as long as this."""

    def __init__(self, function: Callable[..., int], examples: tuple, file: str, attributes: Collection[str]) -> None:
        """A fault is reported with its line in `file`, and a misspelt attribute with the nearest of `attributes`."""
        kinds = tuple(map(numba.typeof, examples))
        try:
            self._code = code = numba.njit(types.int64(*kinds), **_UNWRAPPED)(function).overloads[kinds]
        except (NumbaError, UnsupportedBytecodeError) as error:
            raise InputError(_summary(error, file, attributes)) from error
        self.address: int = code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


@intrinsic  # type: ignore[untyped-decorator]
def call_address(_: Any, address: Any, arguments: Any) -> Any:
    """Call a Callee with a tuple of arguments by Numba's own convention, which passes its exceptions on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        values = [builder.extract_value(args[1], index) for index in range(len(kinds))]
        function = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
        status, result = convention.call_function(builder, function, types.int64, kinds, values)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), emit


def flat_numbers(values: Any) -> Any:
    """A tuple, list or array as a sequence of one type, which a loop can go over. Only compiled code calls this."""


@overload(flat_numbers, strict=False)  # type: ignore[untyped-decorator]
def _flat_numbers(values: Any) -> Any:
    if isinstance(values, types.Array):
        return lambda values: values.ravel()
    if isinstance(values, types.BaseTuple):
        return lambda values: _as_floats(values)
    if isinstance(values, types.List):
        return lambda values: values
    raise numba.TypingError(f"it must return a tuple, list or array of numbers, not {values}")


@intrinsic  # type: ignore[untyped-decorator]
def _as_floats(_: Any, values: Any) -> Any:
    if not all(isinstance(kind, types.Boolean | types.Integer | types.Float) for kind in values):
        raise numba.TypingError(f"it must return a flat tuple of numbers, not {values}")
    result = types.UniTuple(types.float32, len(values))
    return result(values), lambda context, builder, signature, args: context.cast(builder, args[0], values, result)


def _summary(error: Exception, file: str, attributes: Collection[str]) -> str:
    """The cause and the line, from Numba's pages of explanation."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if ours := re.search("it must .*", text):
        return f"{ours[0][:200]}."
    cause = next(line for line in text.splitlines() if line.strip() and not line.startswith("Failed in"))
    if missing := re.match(r"Unknown attribute '(\w+)' of type View", cause):
        cause = str(unknown("attribute", missing[1], attributes))
    line = re.search(rf'{re.escape(file)}", line (\d+)', text)
    return (f"line {line[1]}: " if line else "") + cause.strip()[:300]

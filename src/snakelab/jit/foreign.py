"""Compiling functions from outside this package, and calling them from its kernels.

Such a function is compiled afresh in each process, so an edit always takes effect. A kernel calls it through its
address, so the kernel itself stays in the cache.
"""

import inspect
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from types import CellType, CodeType, FunctionType
from typing import Any

import numba
from numba import types
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic, overload, register_jitable

from snakelab.errors import InputError, unknown
from snakelab.jit.members import add_method
from snakelab.jit.watchdog import WatchingCompiler

_UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# A call that is not inlined copies the whole game, which makes a search three times as slow.
_CHECKED = {"boundscheck": True, "forceinline": True, "pipeline_class": WatchingCompiler, **_UNWRAPPED}


def _code_in(code: CodeType) -> Iterator[CodeType]:
    """A comprehension or an inner function has code of its own."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _code_in(inner)


def _outer_values(function: Any) -> dict[str, Any]:
    """The globals and the enclosing variables that a function names."""
    names = {name for code in _code_in(function.__code__) for name in code.co_names} & function.__globals__.keys()
    return {name: function.__globals__[name] for name in names} | dict(inspect.getclosurevars(function).nonlocals)


def _helpers(function: Any) -> dict[str, Any]:
    """The functions of its own file that it names, whether or not they are marked for Numba."""
    plain = {name: getattr(value, "py_func", value) for name, value in _outer_values(function).items()}
    return {
        name: each
        for name, each in plain.items()
        if inspect.isfunction(each) and each.__globals__ is function.__globals__
    }


def checked(function: Any, done: dict[Any, Any] | None = None) -> Callable[..., Any]:
    """For compiled code to call, with its indices checked and its loops watched, as are its helpers'."""
    done = {} if done is None else done
    if function not in done:
        code, outer = function.__code__, dict(function.__globals__)
        cells = {name: CellType() for name in code.co_freevars}
        twin = FunctionType(code, outer, function.__name__, function.__defaults__, tuple(cells.values()))
        done[function] = numba.njit(**_CHECKED)(twin)
        outer |= _outer_values(function) | {name: checked(each, done) for name, each in _helpers(function).items()}
        for name, cell in cells.items():
            cell.cell_contents = outer[name]
    return done[function]


def texts_for(method: str, function: Any, seen: Collection[Any] = ()) -> set[str]:
    """The constant texts that a function or its helpers may pass to a method of this name."""
    codes, helpers = list(_code_in(function.__code__)), set(_helpers(function).values()) - {function, *seen}
    values = [*(value for code in codes for value in code.co_consts), *_outer_values(function).values()]
    own = (
        {value for value in values if isinstance(value, str)}
        if any(method in code.co_names for code in codes)
        else set()
    )
    return own.union(*(texts_for(method, helper, [function, *seen]) for helper in helpers))


def add_text_method(cls: type, name: str, bodies: Mapping[str, Callable[[Any], Any]], complaint: str) -> None:
    """A method for compiled code that takes one constant text, and runs the body for that text."""

    def method(self: Any, text: str) -> Any:
        return bodies[text](self)

    @overload(method, prefer_literal=True, strict=False)  # type: ignore[untyped-decorator]
    def _(self: Any, text: Any) -> Any:
        if getattr(text, "literal_value", None) not in bodies:
            raise numba.TypingError(f"it must {complaint}")
        body = register_jitable(bodies[text.literal_value])
        return lambda self, text: body(self)

    add_method(cls, name, method, literal=True)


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


def whole_number(value: Any) -> Any:
    """Refuses to compile for anything else. Only compiled code calls this."""


@overload(whole_number, strict=False)  # type: ignore[untyped-decorator]
def _whole_number(value: Any) -> Any:
    if not isinstance(value, types.Integer):
        raise numba.TypingError(f"it must always return the number of an action, not {value}")
    return lambda value: types.int64(value)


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

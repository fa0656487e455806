"""Processor instructions that Numba has no public word for: atomic operations, bit scans and moving memory."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

leading_zeros: Callable[[int], int] = numbers.leading_zeros
trailing_zeros: Callable[[int], int] = numbers.trailing_zeros

_READ, _EVERY_LEVEL, _DATA = 0, 3, 1  # how LLVM is asked for a prefetch


def instruction(signature: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """An intrinsic whose types `signature` gives. It is called with the builder and its arguments' LLVM values.

    An array is given as the pointer to its data.
    """

    def define(body: Callable[..., Any]) -> Callable[..., Any]:
        def emit(context: Any, builder: Any, found: Any, values: Any) -> Any:
            pairs = zip(found.args, values, strict=True)
            return body(
                builder,
                *(
                    context.make_array(k)(context, builder, v).data if isinstance(k, types.Array) else v
                    for k, v in pairs
                ),
            )

        return intrinsic(wraps(body)(lambda _, *kinds: (signature(*kinds), emit)))

    return define


@instruction(lambda counter, count: types.int64(counter, types.int64))
def atomic_add(builder: Any, counter: Any, count: Any) -> Any:
    """Add to a counter that other threads add to, and return what it was."""
    return builder.atomic_rmw("add", counter, count, "monotonic")


@instruction(types.int64)
def atomic_load(builder: Any, flag: Any) -> Any:
    """Read a flag that another thread sets."""
    return builder.load_atomic(flag, "monotonic", 8)


@instruction(lambda counter, count: types.void(counter, types.int64))
def atomic_finish(builder: Any, counter: Any, count: Any) -> None:
    """Count work as done. A thread that sees this through `atomic_finished` also sees what the work wrote."""
    builder.atomic_rmw("add", counter, count, "release")


@instruction(types.int64)
def atomic_finished(builder: Any, counter: Any) -> Any:
    return builder.load_atomic(counter, "acquire", 8)


@instruction(lambda array, index: types.void(array, types.intp))
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Begin to bring `array[index]` into the cache. An index out of range does no harm."""
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    arguments = [address, *map(cgutils.int32_t, (_READ, _EVERY_LEVEL, _DATA))]
    signature = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0"), arguments)


@instruction(lambda array, size: types.void(array, types.intp))
def zero(builder: Any, array: Any, size: Any) -> None:
    """Clear `size` bytes from the start of an array on. A long stretch isn't read into the cache first."""
    cgutils.memset(builder, array, size, 0)


@instruction(lambda array, source, target, count: types.void(array, types.intp, types.intp, types.intp))
def copy_within(builder: Any, array: Any, source: Any, target: Any, count: Any) -> None:
    """Copy items to a place that they don't overlap. A loop would be slow, for fear that they do."""
    size = builder.ptrtoint(builder.gep(array.type(None), [count]), count.type)
    cgutils.raw_memcpy(builder, builder.gep(array, [target]), builder.gep(array, [source]), size, 1)

"""Processor instructions that Numba has no public word for: atomic operations and bit scans."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

leading_zeros: Callable[[int], int] = numbers.leading_zeros
trailing_zeros: Callable[[int], int] = numbers.trailing_zeros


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

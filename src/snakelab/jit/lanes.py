"""A row of floats as one value, so that a layer compiles to vector instructions.

LLVM vectorises short loops of run-time length badly. It splits these types to suit the processor, and the
order of the arithmetic stays the same whatever the width of its registers. A parameter called `like` gives
only the number of lanes.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from snakelab.jit.intrinsics import instruction

NARROW, WIDE = 16, 32

Lanes = Any


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.vector = ir.VectorType(ir.FloatType(), width)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _repeat(builder: Any, like: Any, value: Any) -> Any:
    first = builder.insert_element(like.type(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, like.type.count)(None))


def _zeros(kind: _LanesType) -> Callable[[], Lanes]:
    return instruction(kind)(lambda builder: kind.vector(None))


narrow, wide = _zeros(_LanesType(NARROW)), _zeros(_LanesType(WIDE))
width = instruction(types.intp)(lambda builder, like: cgutils.intp_t(like.type.count))
constant = instruction(lambda like, value: like(like, types.float32))(_repeat)


@instruction(lambda like, array, index: like(like, array, types.intp))
def spread(builder: Any, like: Any, array: Any, index: Any) -> Any:
    """`array[index]` in every lane."""
    return _repeat(builder, like, builder.load(builder.gep(array, [index])))


@instruction(lambda like, array, index: like(like, array, types.intp))
def load(builder: Any, like: Any, array: Any, index: Any) -> Any:
    """`array[index : index + width]`"""
    return builder.load(builder.bitcast(builder.gep(array, [index]), like.type.as_pointer()), align=4)


@instruction(lambda value, array, index: types.void(value, array, types.intp))
def store(builder: Any, value: Any, array: Any, index: Any) -> None:
    """`array[index : index + width] = value`"""
    builder.store(value, builder.bitcast(builder.gep(array, [index]), value.type.as_pointer()), align=4)


@instruction(lambda a, b, c: a(a, a, a))
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`"""
    kind, name = ir.FunctionType(a.type, [a.type] * 3), f"llvm.fmuladd.v{a.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b, c])


@instruction(lambda a, *others: a(a, a, a, a))
def where_above(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(a > b, then, otherwise)`"""
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@instruction(lambda a: types.float32(a))
def add_up(builder: Any, a: Any) -> Any:
    """The sum of the lanes, by halves."""
    while (half := a.type.count // 2) > 0:
        picks = (ir.VectorType(cgutils.int32_t, half)(list(range(start, start + half))) for start in (0, half))
        a = builder.fadd(*(builder.shuffle_vector(a, a, pick) for pick in picks))
    return builder.extract_element(a, cgutils.int32_t(0))


def _define(operation: Callable[..., Any], name: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, _LanesType) and a == b else None)
    lower_builtin(operation, _LanesType, _LanesType)(
        lambda context, builder, signature, args: getattr(builder, name)(*args)
    )


_define(operator.add, "fadd")
_define(operator.truediv, "fdiv")
_define(operator.mul, "fmul")

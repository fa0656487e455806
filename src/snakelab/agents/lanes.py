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

from snakelab.jit import intrinsic

NARROW, WIDE = 16, 32

Lanes = Any
Typed = tuple[Any, Callable[..., Any]]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.width = width

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.width)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _repeat(builder: Any, like: _LanesType, value: Any) -> Any:
    first = builder.insert_element(like.vector(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, like.width)(None))


def _zeros(width: int) -> Callable[[], Lanes]:
    kind = _LanesType(width)
    return intrinsic(lambda _: (kind(), lambda *emitter: kind.vector(None)))


narrow, wide = _zeros(NARROW), _zeros(WIDE)


@intrinsic
def width(_: Any, like: Any) -> Typed:
    return types.intp(like), lambda *emitter: cgutils.intp_t(like.width)


@intrinsic
def constant(_: Any, like: Any, value: Any) -> Typed:
    return like(like, types.float32), lambda context, builder, signature, args: _repeat(builder, like, args[1])


@intrinsic
def spread(_: Any, like: Any, array: Any, index: Any) -> Typed:
    """`array[index]` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _repeat(builder, like, builder.load(_pointer(context, builder, array, *args[1:])))

    return like(like, array, types.intp), emit


@intrinsic
def load(_: Any, like: Any, array: Any, index: Any) -> Typed:
    """`array[index : index + width]`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, array, *args[1:])
        return builder.load(builder.bitcast(pointer, like.vector.as_pointer()), align=4)

    return like(like, array, types.intp), emit


@intrinsic
def store(_: Any, value: Any, array: Any, index: Any) -> Typed:
    """`array[index : index + width] = value`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, *args[1:])
        builder.store(args[0], builder.bitcast(pointer, value.vector.as_pointer()), align=4)

    return types.void(value, array, types.intp), emit


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Typed:
    """`a * b + c`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(a.vector, [a.vector] * 3), f"llvm.fmuladd.v{a.width}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return a(a, a, a), emit


@intrinsic
def where_above(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Typed:
    """`np.where(a > b, then, otherwise)`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return a(a, a, a, a), emit


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, _LanesType) and a == b else None)
    lower_builtin(operation, _LanesType, _LanesType)(
        lambda context, builder, signature, args: getattr(builder, instruction)(*args)
    )


_define(operator.add, "fadd")
_define(operator.truediv, "fdiv")
_define(operator.mul, "fmul")

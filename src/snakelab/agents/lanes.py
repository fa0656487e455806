"""Sixteen floats as one value, so that a layer compiles to vector instructions.

LLVM vectorises short loops of run-time length badly. It splits this type to suit the processor, and the
order of the arithmetic stays the same whatever the width of its registers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from snakelab.jit import intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)

Lanes = Any
Typed = tuple[Any, Callable[..., Any]]


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Typed:
    """`array[index : index + LANES]`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, array, *args)
        return builder.load(builder.bitcast(pointer, _VECTOR.as_pointer()), align=4)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Typed:
    """`array[index : index + LANES] = value`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _pointer(context, builder, array, *args[:2])
        builder.store(args[2], builder.bitcast(pointer, _VECTOR.as_pointer()), align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def spread(_: Any, array: Any, index: Any) -> Typed:
    """`array[index]` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _repeat(builder, builder.load(_pointer(context, builder, array, *args)))

    return _lanes(array, types.intp), emit


@intrinsic
def constant(_: Any, value: Any) -> Typed:
    return _lanes(types.float32), lambda context, builder, signature, args: _repeat(builder, args[0])


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Typed:
    """`a * b + c`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), args)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def where_above(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Typed:
    """`np.where(a > b, then, otherwise)`"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(operation, _LanesType, _LanesType)(
        lambda context, builder, signature, args: getattr(builder, instruction)(*args)
    )


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

"""Numbers from 0 to 3, packed four to a byte, and read a run at a time with vector instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from snakelab.jit.intrinsics import instruction

PER_BYTE, PER_WORD = 4, 32
RUN = 12
"""The numbers that one read gives, wherever in a byte they begin."""

_WIDTH = 16
_LANES = ir.VectorType(cgutils.int32_t, _WIDTH)


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_LANES(None), builder.trunc(value, cgutils.int32_t), cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _LANES(None))


@instruction(lambda words, byte, skip, out, index, room: types.void(words, *[types.intp] * 2, out, *[types.intp] * 2))
def unpack(builder: Any, words: Any, byte: Any, skip: Any, out: Any, index: Any, room: Any) -> None:
    """Write a run to `out[index:]`, as that array's kind of number. It begins `skip` numbers into a byte of `words`.

    Up to four items after the run are spoiled, but no more than `room` items are touched. Four bytes are read.
    """
    source = builder.gep(builder.bitcast(words, cgutils.voidptr_t), [byte])
    bits = builder.load(builder.bitcast(source, cgutils.int32_t.as_pointer()), align=1)
    lanes = _LANES(list(range(_WIDTH)))
    shifts = builder.shl(builder.add(lanes, _in_every_lane(builder, skip)), _LANES([1] * _WIDTH))
    shifted = builder.lshr(_in_every_lane(builder, bits), builder.and_(shifts, _LANES([31] * _WIDTH)))
    numbers, kind = builder.and_(shifted, _LANES([3] * _WIDTH)), out.type.pointee
    if isinstance(kind, ir.IntType):
        convert, name = builder.trunc if kind.width < 32 else builder.zext, str(kind)
    else:
        convert, name = builder.sitofp, kind.intrinsic_name
    values = convert(numbers, ir.VectorType(kind, _WIDTH))
    target = builder.bitcast(builder.gep(out, [index]), values.type.as_pointer())
    # Most processors have no masked store of bytes, so it is kept for the run that needs it.
    with builder.if_else(builder.icmp_signed(">=", room, room.type(_WIDTH)), likely=True) as (whole, part):
        with whole:
            builder.store(values, target, align=1)
        with part:
            mask = builder.icmp_signed("<", lanes, _in_every_lane(builder, room))
            arguments = [values, target, cgutils.int32_t(1), mask]
            signature = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
            store = cgutils.get_or_insert_function(builder.module, signature, f"llvm.masked.store.v{_WIDTH}{name}.p0")
            builder.call(store, arguments)

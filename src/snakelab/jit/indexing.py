"""A compiler pass that treats every array index as unsigned.

Numba otherwise tests each index for Python's counting from the end, which costs a tenth of the play loop.
"""

from typing import Any

from numba import types
from numba.core import compiler_machinery, ir, typed_passes

from snakelab.jit.passes import Pass, compiler_with


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(Pass):
    """It changes only the signature of each read and write. Numba then converts the index to suit."""

    _name = "snakelab_unsigned_indices"

    def run_pass(self, state: Any) -> bool:
        for call, signature in list(state.calltypes.items()):
            is_indexing = isinstance(call, ir.SetItem) or getattr(call, "op", None) == "getitem"
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[call]  # It refuses to replace an entry.
                state.calltypes[call] = signature.replace(args=(array, _unsigned(index), *value))
        return True


Compiler = compiler_with(_UnsignedIndices, after=typed_passes.NopythonTypeInference)

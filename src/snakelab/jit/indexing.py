"""A compiler pass that treats every array index as unsigned.

Numba otherwise tests each index for Python's counting from the end, which costs a tenth of the play loop.
"""

from typing import Any

from numba import types
from numba.core import compiler_machinery, ir
from numba.extending import intrinsic

from snakelab.jit.passes import Pass, compiler_with


@intrinsic  # type: ignore[untyped-decorator]
def _unsigned(_: Any, container: Any, index: Any) -> Any:
    def unsigned(kind: Any) -> Any:
        return types.uintp if isinstance(kind, types.Integer) else kind

    result = index
    if isinstance(container, types.Array):
        is_tuple = isinstance(index, types.BaseTuple)
        result = types.Tuple([unsigned(part) for part in index]) if is_tuple else unsigned(index)
    return result(container, index), lambda context, builder, _, args: context.cast(builder, args[1], index, result)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(Pass):
    _name = "snakelab_unsigned_indices"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            statements, block.body = block.body, []
            for statement in statements:
                if isinstance(statement, ir.SetItem):
                    statement.index = _convert(block, statement.target, statement.index)
                elif isinstance(statement, ir.Assign) and getattr(statement.value, "op", None) == "getitem":
                    statement.value.index = _convert(block, statement.value.value, statement.value.index)
                block.append(statement)
        return True


def _convert(block: Any, container: Any, index: Any) -> Any:
    function, result = (block.scope.redefine("$unsigned", index.loc) for _ in range(2))
    block.append(ir.Assign(ir.Global("_unsigned", _unsigned, index.loc), function, index.loc))
    block.append(ir.Assign(ir.Expr.call(function, [container, index], (), index.loc), result, index.loc))
    return result


Compiler = compiler_with(_UnsignedIndices)

"""A compiler pass that ends an endless loop in a user's code, which Ctrl-C couldn't reach."""

import ctypes
import time
from typing import Any

from numba.core import compiler_machinery, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.extending import register_jitable

from snakelab.jit.passes import Pass, compiler_with

LOOP_SECONDS = 3
_TURNS_BETWEEN_LOOKS = 2**14
_MESSAGE = f"a loop in it is still running after {LOOP_SECONDS} s, and may never end"
_clock = ctypes.CFUNCTYPE(ctypes.c_double)(time.thread_time)  # It stands still while the machine sleeps.


@register_jitable  # type: ignore[untyped-decorator]
def _watch(state: tuple[int, float]) -> tuple[int, float]:
    """The state is how many turns the function's loops have taken, and the time of the first look at the clock."""
    turns, start = state[0] + 1, state[1]
    if turns % _TURNS_BETWEEN_LOOKS == 0:
        now = _clock()
        if turns == _TURNS_BETWEEN_LOOKS:
            start = now
        elif now - start > LOOP_SECONDS:
            raise TimeoutError(_MESSAGE)
    return turns, start


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _WatchLoops(Pass):
    _name = "snakelab_watch_loops"

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        first = blocks[min(blocks)]
        watched = first.scope.redefine("$watched", first.loc)
        for header in compute_cfg_from_blocks(blocks).loops():
            function, place = first.scope.redefine("$watch", first.loc), blocks[header].loc
            blocks[header].prepend(ir.Assign(ir.Expr.call(function, [watched], (), place), watched, place))
            blocks[header].prepend(ir.Assign(ir.Global("_watch", _watch, place), function, place))
        first.prepend(ir.Assign(ir.Const((0, 0.0), first.loc, use_literal_type=False), watched, first.loc))
        return True


WatchingCompiler = compiler_with(_WatchLoops)

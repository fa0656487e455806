"""A compiler for functions that only compiled code calls.

Numba optimises every function together with all that it calls, and makes machine code of it. A function three calls
below a kernel is thus compiled four times, and three of the results are never run. Here only the kernel is.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.core.codegen import JITCodeLibrary

from snakelab.jit.indexing import Compiler

Function = TypeVar("Function", bound=Callable[..., Any])

_outlined: set[Callable[..., Any]] = set()


def outlined(function: Function) -> Function:
    """Marks a function that gains little from being inlined, unrolled or vectorised. It is quicker to compile."""
    _outlined.add(function)
    return function


class _ForLinking(JITCodeLibrary):  # type: ignore[misc]
    """Its code is linked into other libraries, and has no address of its own."""

    is_outlined = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions if self.is_outlined else ():
            if not function.is_declaration:
                function.attributes.discard("alwaysinline")
                function.attributes.update(("noinline", "optsize"))
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """All that it calls is linked in only now, and so is not copied from each caller to the next."""
        if self._shared_module is None:
            libraries = [self]
            for library in libraries:
                callees = library._linking_libraries if isinstance(library, _ForLinking) else []
                libraries += [callee for callee in dict.fromkeys(callees) if callee not in libraries]
            for library in libraries[1:]:
                self._final_module.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)
        return super()._get_module_for_linking()

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        """Numba asks for it to `set_env`, which would write to the machine code's memory."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        pass


class LinkingCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _ForLinking(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.is_outlined = self.state.func_id.func in _outlined
        return super().define_pipelines()

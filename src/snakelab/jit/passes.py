"""Adding a pass to Numba's compiler."""

from typing import Any

from numba.core import compiler, compiler_machinery, untyped_passes


class Pass(compiler_machinery.FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()


def compiler_with(extra: type[Pass], after: type = untyped_passes.GenericRewrites) -> type:
    """Numba's compiler, with one more pass. By default it comes before types are inferred."""

    class Compiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            pipeline.add_pass_after(extra, after)
            pipeline.finalize()
            return [pipeline]

    return Compiler

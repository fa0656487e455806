"""How snakelab uses Numba. No other folder imports it.

`@kernel` marks a function that Python calls. `@inlined` marks one that kernels call, and `@compiled` a
NamedTuple whose methods they call; a kernel is specialised for each such type that it is given.
Compiled code allocates nothing and counts no references: Python owns every array. No index is
negative, since nothing counts from the end.
"""

import gc
import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from inspect import isfunction
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import overload
from numpy.typing import DTypeLike
from platformdirs import user_cache_path

from snakelab.jit.addresses import by_address as by_address
from snakelab.jit.disk_cache import Cache
from snakelab.jit.indexing import Compiler
from snakelab.jit.linking import LinkingCompiler
from snakelab.jit.linking import outlined as outlined
from snakelab.jit.members import add_method, add_property

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Compiler}
_INLINE = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "pipeline_class": LinkingCompiler}
# Numba checks only a kernel's own file, so the cache's name covers everything that a kernel may call.
_KERNEL_SOURCES = [f"{name}/**/*.py" for name in ("jit", "game", "senses", "play", "agents", "arena", "training/*")]
_CACHE_LINE, _HUGE_PAGE = 128, 2**21


@cache
def source_digest(*patterns: str) -> str:
    """Of Numba's version and the package's files that match."""
    digest = hashlib.sha256(numba.__version__.encode())
    for pattern in patterns:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(users_folder or user_cache_path("snakelab")) / source_digest(*_KERNEL_SOURCES))
    with suppress(RuntimeError):  # No folder is writable: compile in every process.
        if function.__module__.startswith("snakelab."):
            dispatcher._cache = Cache(function)
    numba.config.CACHE_DIR = users_folder
    return dispatcher


def entry_point(function: Any, *examples: Any) -> Callable[..., Any]:
    """A kernel for arguments of exactly these types. It skips the check of them, which takes microseconds."""
    return function.compile(tuple(numba.typeof(example) for example in examples))


def fixed_kernel(function: Function) -> Function:
    """A kernel that is always given the same types, and so is called through its entry point."""
    dispatcher, entries = kernel(function), list[Callable[..., Any]]()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if not entries:
            entries.append(entry_point(dispatcher, *arguments))
        return entries[0](*arguments)

    return cast(Function, call)


@cache
def inlined(function: Function) -> Function:
    overload(function, jit_options=_INLINE)(wraps(function)(lambda *types, **keywords: function))
    return function


def compiled(cls: Class) -> Class:
    """The class needs at least one field."""
    for name, member in vars(cls).items():
        function = member.fget if isinstance(member, property) else member
        if isfunction(function) and not name.startswith("_"):
            (add_method if function is member else add_property)(cls, name, inlined(function))
    return cls


def record_dtype(fields: type, integer: DTypeLike = np.int64) -> np.dtype:
    """The array type whose items have the annotated fields of a class, each an integer."""
    return np.dtype((np.record, np.dtype([(name, integer) for name in fields.__annotations__], align=True)))


def scratch(shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros on cache lines of their own, so that vector loads are aligned and threads don't collide.

    A large array begins on a huge page, so that the system can give it those throughout.
    """
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    unit = _HUGE_PAGE if size >= _HUGE_PAGE else _CACHE_LINE
    memory = np.zeros(size + 2 * unit, np.uint8)
    start = -memory.ctypes.data % unit
    return memory[start : start + size].view(dtype).reshape(shape)


def read_only(array: np.ndarray) -> np.ndarray:
    """A view that refuses writes. Numba takes it for another type than a writable array."""
    view = array.view()
    view.flags.writeable = False
    return view


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once that a wait is the compiler's. Loading from the cache raises no such event.

    It also pauses the garbage collector, which would search the compiler's many objects again and again.
    """

    said = False
    under_way = 0
    collecting = False

    def on_start(self, started: Any) -> None:
        if not self.under_way:
            self.collecting = gc.isenabled()
            gc.disable()
        self.under_way += 1
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("snakelab."):
            self.said = True
            print("Compiling for this machine, which takes a few seconds...", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        self.under_way -= 1
        if not self.under_way and self.collecting:
            gc.enable()


_notice = _CompileNotice()
event.register("numba:compile", _notice)


def is_compiling() -> bool:
    return _notice.under_way > 0

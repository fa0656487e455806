"""Numba's cache of compiled code, made safe against other processes, a full disk and a power cut.

Numba keeps an index of numbered files, which two writers can cross so that one signature gets another's machine code.
Here there is no index: a file is named after its signature, and begins with a digest of both that and its contents.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import types
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_DIGEST_BYTES = 32


def _is_ours(kind: Any) -> bool:
    """The cache can't tell when code outside this package changes."""
    if isinstance(kind, types.BaseNamedTuple) and not kind.instance_class.__module__.startswith("snakelab."):
        return False
    return not isinstance(kind, tuple | types.BaseTuple) or all(map(_is_ours, kind))


def _spelled_out(key: Any) -> Any:
    """Numba's name for a NamedTuple leaves out its module, and the names of its fields."""
    if isinstance(key, tuple | types.BaseTuple):
        return getattr(key, "instance_class", None), [_spelled_out(part) for part in key]
    return str(key)


class _Files:
    def __init__(self, folder: Path, function: str) -> None:
        self._folder, self._function = folder, function

    def _digest(self, key: Any, contents: bytes = b"") -> bytes:
        return hashlib.sha256(repr((self._function, _spelled_out(key))).encode() + contents).digest()

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._digest(key).hex()[:24]}.nbc"

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            data = self._path(key).read_bytes()
            if data[:_DIGEST_BYTES] == self._digest(key, data[_DIGEST_BYTES:]):
                return pickle.loads(data[_DIGEST_BYTES:])  # This package wrote it, as the digest shows.
        return None

    def save(self, key: Any, code: Any) -> None:
        """A reader who meets a file that is half written takes it for damaged, and compiles."""
        contents = dumps(code)
        self._path(key).write_bytes(self._digest(key, contents) + contents)


class Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(Path(self.cache_path), self._impl.filename_base)

    def save_overload(self, signature: Any, result: Any) -> None:
        if _is_ours(result.signature.args):
            with suppress(OSError):
                super().save_overload(signature, result)

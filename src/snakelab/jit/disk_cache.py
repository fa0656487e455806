"""Numba's cache of compiled code, made safe against a full disk, a power cut and other people's types."""

from contextlib import suppress
from pickle import UnpicklingError
from typing import Any

from numba import types
from numba.core.caching import FunctionCache

_DAMAGE = (EOFError, UnpicklingError)


def _is_ours(kind: Any) -> bool:
    """The cache can't tell when code outside this package changes, and would have to import it to be read at all."""
    if isinstance(kind, types.BaseNamedTuple) and not kind.instance_class.__module__.startswith("snakelab."):
        return False
    return not isinstance(kind, tuple | types.BaseTuple) or all(map(_is_ours, kind))


class Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except _DAMAGE:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if _is_ours(result.signature.args):
            with suppress(OSError, *_DAMAGE):
                super().save_overload(signature, result)

"""The error for a user's mistake, and the wording of the commonest one."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Something that the user gave can't be used. The message names the cause."""


class SettingError(InputError):
    """A mistake in one setting, which a form can show beside its field."""

    def __init__(self, message: str, key: str = "", cause: Exception | None = None) -> None:
        """`cause` is the mistake without the setting's name. It is None for a value of the wrong type or range."""
        super().__init__(message)
        self.key, self.cause = key, cause


class BoardSizeError(InputError):
    """A board has more cells or dimensions than the engine takes."""


class DamageError(InputError):
    """A file of ours is no longer as it was written."""


class DivergenceError(InputError):
    """A run's settings have driven its weights past all numbers."""


class UnnamedSenseError(InputError):
    """A model doesn't say what it sees, and its owner hasn't either."""


def unknown(kind: str, name: str, known: Iterable[str], advice: str = "") -> InputError:
    """The error for a name that isn't one of `known`, offering the nearest that is."""
    names, name = sorted(known), str(name)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return InputError(f"Unknown {kind} {name[:80]!r}. {hint} {advice}".rstrip())


def require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise unknown(kind, name, known)


def require_range(name: str, value: float, low: float, high: float) -> None:
    """Whole bounds ask for a whole number."""
    if isinstance(low, int) and not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value:,}.")


def require_kind(value: object, kind: Any, what: str) -> None:
    """For an argument from Python. `what` is a sentence that says what it should be."""
    if not isinstance(value, kind):
        raise InputError(f"{what}, not {type(value).__name__} {value!r:.60}.")


@contextmanager
def needing_extra(extra: str, library: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'In snakelab\'s folder, run: pip install ".[{extra}]"'
        raise InputError(f"This needs {library}, which isn't installed. {advice}") from error


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file in front of whatever is found wrong with it."""
    try:
        yield
    except InputError as error:
        named = type(error)(f"{source}: {error}")
        vars(named).update(vars(error))
        raise named from error

"""Users' own functions, of every kind: one registry, and one way to report what they raise."""

import runpy
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from snakelab.errors import InputError, require_kind, unknown
from snakelab.files import PathLike, as_path

_registry: dict[tuple[str, str, str], "UsersFunction"] = {}  # by kind, name and file, the latest last
loaded_files: dict[Path, None] = {}  # those that `load_code` has run, in order
_clashes: dict[tuple[str, str], list[str]] = {}  # the files that were loaded together and define one name


@dataclass(frozen=True, eq=False)
class UsersFunction:
    """As a context manager, it reports an exception as this function's fault."""

    kind: str  # sense, fitness, bot or function
    name: str
    function: Callable[..., Any]
    build: Callable[["UsersFunction"], Any] | None = None  # makes what snakelab uses of it, such as a Sense
    source: str = ""  # the file that it is known to come from, whatever wraps it

    @cached_property
    def built(self) -> Any:
        return self.build(self) if self.build else self.function

    @property
    def file(self) -> str:
        return self.source or getattr(getattr(self.function, "__code__", None), "co_filename", "")

    def __str__(self) -> str:
        return f"The {self.kind} '{self.name}'"

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception | SystemExit) and not isinstance(error, InputError):
            raise InputError(f"{self} raised {type(error).__name__}{_place(error, self.file)}: {error}") from error
        if isinstance(error, InputError) and self.source:
            defined = getattr(getattr(self.function, "__code__", None), "co_firstlineno", "?")
            place = _place(error, self.file) or f" in its function at line {defined}"
            raise InputError(f"{self} failed{place}: {error}") from error


def _place(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file and error.lineno:
        lines.append(error.lineno)
    return f" at line {lines[-1]}" if lines else ""


@contextmanager
def running(label: object, file: str) -> Iterator[None]:
    """Around the running of a user's file: what it raises is reported with its line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise InputError(f"{label}{_place(error, file).replace(' at', ',')}: {kind}{cause}") from error


def marker(
    kind: str, function: Any, name: str | None, built_in: Collection[str], build: Callable[..., Any] | None = None
) -> Any:
    """What a decorator like `@sense` returns, whether it is used bare or with arguments."""

    def mark(function: Callable[..., Any]) -> Callable[..., Any]:
        require_kind(function, Callable, f"A {kind} is a function")
        found = UsersFunction(
            kind, str(name or getattr(function, "__name__", type(function).__name__)), function, build
        )
        if found.name in built_in:
            raise InputError(f"There is a built-in {kind} called '{found.name}'. Give yours another name.")
        register([found])
        return function

    return mark if function is None else mark(function)


def register(functions: Iterable[UsersFunction]) -> None:
    """A function replaces one of the same name from the same file. Another file's stays, for agents that need it."""
    for each in functions:
        _ = each.built  # Now, so that it meets the functions defined before it, and a mistake shows at once.
        _registry.pop((each.kind, each.name, each.file), None)
        _registry[each.kind, each.name, each.file] = each
        _clashes.pop((each.kind, each.name), None)


def users_functions(kind: str) -> dict[str, UsersFunction]:
    """The latest of each name."""
    return {each.name: each for each in _registry.values() if each.kind == kind}


def definitions(kind: str, name: str) -> list[UsersFunction]:
    """The latest first."""
    return [each for each in reversed(_registry.values()) if (each.kind, each.name) == (kind, name)]


def require_one_definition(kind: str, name: str) -> None:
    if files := _clashes.get((kind, name)):
        raise InputError(f"{' and '.join(files)} each define the {kind} '{name}'. Load only the one that is meant.")


def for_another_process() -> list[UsersFunction]:
    """Every marked function, without what has been compiled from it here."""
    return [replace(each) for each in _registry.values()]


def unknown_function(kind: str, name: str, known: Iterable[str]) -> InputError:
    return unknown(kind, name, known, "If it is your own, pass the file that defines it with --code.")


def load_code(*paths: PathLike) -> None:
    """Run Python files, so that recipes and agents can name the senses and fitnesses that they mark."""
    before = set(_registry.values())
    for file in {as_path(path).resolve(): as_path(path) for path in paths}.values():
        if not file.is_file():
            raise InputError(f"Can't read {file}: there is no such file.")
        with running(file, str(file.resolve())):
            runpy.run_path(str(file.resolve()), run_name=f"users_{file.stem}")
        loaded_files[file.resolve()] = None
    files: dict[tuple[str, str], list[str]] = {}
    for each in _registry.values():
        if each not in before:
            files.setdefault((each.kind, each.name), []).append(each.file)
    _clashes.update({key: names for key, names in files.items() if len(names) > 1})

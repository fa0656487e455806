"""Users' own functions, of every kind: one registry, and one way to report what they raise."""

import runpy
import traceback
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from snakelab.errors import InputError, unknown
from snakelab.files import PathLike

_registry: dict[tuple[str, str], "UsersFunction"] = {}


@dataclass(frozen=True, eq=False)
class UsersFunction:
    """As a context manager, it reports an exception as this function's fault."""

    kind: str  # sense, fitness or function
    name: str
    function: Callable[..., Any]
    build: Callable[["UsersFunction"], Any] | None = None  # makes what snakelab uses of it, such as a Sense

    @cached_property
    def built(self) -> Any:
        return self.build(self) if self.build else self.function

    def __str__(self) -> str:
        return f"The {self.kind} '{self.name}'"

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, InputError):
            raise InputError(f"{self} raised {type(error).__name__}: {error}") from error


def marker(
    kind: str, function: Any, name: str | None, built_in: Collection[str], build: Callable[..., Any] | None = None
) -> Any:
    """What a decorator like `@sense` returns, whether it is used bare or with arguments."""

    def mark(function: Callable[..., Any]) -> Callable[..., Any]:
        found = UsersFunction(kind, name or function.__name__, function, build)
        if found.name in built_in:
            raise InputError(f"There is a built-in {kind} called '{found.name}'. Give yours another name.")
        _ = found.built  # Any mistake is reported here, at the function's definition.
        register([found])
        return function

    return mark(function) if function else mark


def register(functions: Iterable[UsersFunction]) -> None:
    _registry.update({(each.kind, each.name): each for each in functions})


def users_functions(kind: str) -> dict[str, UsersFunction]:
    return {name: each for (its_kind, name), each in _registry.items() if its_kind == kind}


def for_another_process() -> list[UsersFunction]:
    """Every marked function, without what has been compiled from it here."""
    return [replace(each) for each in _registry.values()]


def unknown_function(kind: str, name: str, known: Iterable[str]) -> InputError:
    return unknown(kind, name, known, "If it is your own, pass the file that defines it with --code.")


def load_code(path: PathLike) -> None:
    """Run a Python file, so that recipes and agents can name the senses and fitnesses that it marks."""
    file = Path(path)
    if not file.is_file():
        raise InputError(f"Can't read {file}: there is no such file.")
    try:
        runpy.run_path(str(file), run_name=f"users_{file.stem}")
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        place = f"{file}, line {frames[-1].lineno}" if frames else file
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{place}: {kind}{error}") from error

"""Senses by name: the built-in ones, and those that users' code has added."""

import pkgutil
from functools import cache
from importlib import import_module

from snakelab import senses
from snakelab.errors import InputError, require_kind
from snakelab.senses.sense import Sense
from snakelab.usercode import require_one_definition, unknown_function, users_functions


@cache
def built_in_senses() -> dict[str, Sense]:
    modules = (import_module(f"{senses.__name__}.{found.name}") for found in pkgutil.iter_modules(senses.__path__))
    return {module.SENSE.name: module.SENSE for module in modules if hasattr(module, "SENSE")}


def all_senses() -> dict[str, Sense]:
    return built_in_senses() | {name: each.built for name, each in users_functions("sense").items()}


def find_sense(name: str, relative: bool = False) -> Sense:
    """The sense of a name, such as `rays` or `window:5`, for an agent whose moves may be relative."""
    require_kind(name, str, "A sense is given by its name")
    known = built_in_senses() if name in built_in_senses() else all_senses()
    family, _, radius = (name, "", "") if name in known else name.partition(":")
    if family not in known:
        raise unknown_function("sense", name, known)
    require_one_definition("sense", family)
    variant = known[family].variant
    if radius and not (variant and radius.isdecimal() and len(radius) < 9):
        raise InputError(f"{name[:80]!r} is not a sense. Only window, cells and pixels take a radius, like window:5.")
    return variant(int(radius) if radius else None, relative) if variant else known[family]

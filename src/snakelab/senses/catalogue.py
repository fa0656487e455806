"""Senses by name: the built-in ones, and those that users' code has added."""

import pkgutil
from functools import cache
from importlib import import_module

from snakelab import senses
from snakelab.errors import unknown
from snakelab.senses.sense import Sense

USERS_SENSES: dict[str, Sense] = {}


@cache
def built_in_senses() -> dict[str, Sense]:
    modules = (import_module(f"{senses.__name__}.{found.name}") for found in pkgutil.iter_modules(senses.__path__))
    return {module.SENSE.name: module.SENSE for module in modules if hasattr(module, "SENSE")}


def all_senses() -> dict[str, Sense]:
    return built_in_senses() | USERS_SENSES


def find_sense(name: str) -> Sense:
    known = all_senses()
    if name not in known:
        raise unknown("sense", name, known, "If it is your own, pass the file that defines it with --code.")
    return known[name]

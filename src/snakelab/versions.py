"""The version of each kind of stored file, and the migrations that bring older ones up to date."""

from collections.abc import Callable
from typing import Any

from snakelab.errors import InputError

Stored = dict[str, Any]


def _agent_2(data: Stored) -> Stored:
    """Version 1 told a table by its having no network, and a network that scores each move by its one output."""
    match data.pop("network", None):
        case {"layers": [*_, {"units": outputs}]} as network:
            return data | {"decider": "network", "network": network | {"per_move": outputs == 1}}
    return data | {"decider": "table"}


def _checkpoint_2(data: Stored) -> Stored:
    """Version 1 kept only a few of the settings that its run began with."""
    facts = data.get("facts")
    if not isinstance(facts, dict) or not isinstance(basis := facts.get("basis"), dict):
        return data  # A live snapshot has none.
    names = {"validation_games": "validation.games", "validation_steps": "validation.max_steps"}
    settings = {names.get(key, key): value for key, value in basis.items() if not isinstance(value, dict)}
    settings |= {f"{group}.{key}": value for group in ("board", "rules") for key, value in basis[group].items()}
    rest = {key: value for key, value in facts.items() if key != "basis"}
    return data | {"facts": rest | {"settings": {"validation.max_steps": 0, "board.start": None} | settings}}


_MIGRATIONS: dict[str, list[Callable[[Stored], Stored]]] = {
    "agent": [_agent_2],
    "checkpoint": [_checkpoint_2],
    "model": [],  # the metadata of an ONNX file
    "recipe": [],
    "record": [],
    "sweep": [dict],  # Version 2 adds fingerprints, which may be missing.
}
"""For each kind: the migration from version 1 to 2, from 2 to 3, and so on."""


def version_of(kind: str) -> int:
    return 1 + len(_MIGRATIONS[kind])


def upgraded(kind: str, data: Any, source: object) -> Any:
    """Parsed JSON or TOML in the current format. What isn't a table is left for its reader to refuse."""
    if not isinstance(data, dict):
        return data
    version, current = data.get("format", 1), version_of(kind)
    if type(version) is not int or not 1 <= version <= current:
        raise InputError(
            f"{source} is {kind} format {version!r:.40}, and this snakelab reads up to {current}. Upgrade snakelab."
        )
    for migrate in _MIGRATIONS[kind][version - 1 :]:
        data = migrate(dict(data))
    return data | {"format": current}

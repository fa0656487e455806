"""The base of every group of settings: each is declared once, with its range and its help."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from snakelab.errors import InputError, SettingError, require_kind, unknown


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key in data:
                if key not in cls.model_fields:
                    raise unknown("key", str(key), _offers(cls, str(key)))
        return data

    @classmethod
    def parse(cls, data: Any, source: object = "", prefix: str = "") -> Self:
        """Validate `data`, reporting the first fault in one sentence that starts with `source`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(str(part) for part in (prefix, *fault["loc"]) if part != "")
            message = ": ".join(filter(None, (str(source), key, _explain(fault))))
            raise SettingError(message, key, fault.get("ctx", {}).get("error")) from None


def _offers(model: type[Settings], key: str) -> list[str]:
    """The keys to suggest for `key`: the one in a subgroup, if it only lacks the group's name."""
    nested = [setting.key for setting in declared(model) if setting.key.endswith(f".{key}")]
    return nested or list(model.model_fields)


def _explain(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "literal_error" and (names := re.findall("'(.*?)'", fault["ctx"]["expected"])):
        return str(unknown("value", str(fault["input"]), names))
    if fault["type"] == "missing":
        return "is missing."
    return f"{fault['msg'].removeprefix('Input ')}, not {repr(fault['input'])[:60]}."


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return re.findall(r"[^\s,\[\]]+", value)
    return [value] if isinstance(value, int) else value


Listed = BeforeValidator(_as_list)
"""Lets a list be typed as `20,20`, or as a single number."""
_SECONDS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600}


def _parse_time(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([a-z]*)", value.strip().lower())
    if not match or match[2] not in _SECONDS:
        raise InputError(f"{value[:60]!r} is not a time. Write it like 90s, 10m or 2h.")
    return float(match[1]) * _SECONDS[match[2]]


Timed = BeforeValidator(_parse_time)
"""Seconds, which may be written like 90s."""


def _value(text: str) -> Any:
    """TOML where it can be, and otherwise a bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def _sides(assignment: str, form: str) -> tuple[str, str]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals):
        raise InputError(f"{form}, not {assignment[:80]!r}.")
    return key, text


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` texts."""
    values: dict[str, Any] = {}
    for key, text in (_sides(each, "--set takes KEY=VALUE") for each in assignments):
        if key in values and values[key] != _value(text):
            raise InputError(f"--set gives {key[:80]} two values. Give one, or try both with: snakelab sweep --grid")
        values[key] = _value(text)
    return values


def checked_changes(changes: Any) -> dict[str, Any]:
    """The option `set`, as Python users give it."""
    require_kind({} if changes is None else changes, Mapping, "set must be a dictionary of dotted keys")
    return {str(key): value for key, value in (changes or {}).items()}


def require_agreement(changes: Mapping[str, Any], key: str, option: str, value: Any) -> None:
    """An option and a dotted key can say the same thing, and neither may silently win."""
    if value is not None and key in changes and changes[key] != value:
        raise InputError(f"{option} and the setting {key} disagree. Give one of them.")


def parse_grid(assignments: Iterable[str]) -> dict[str, list[Any]]:
    """Read `KEY=A,B,C` texts. A comma inside square brackets belongs to its value."""
    grid: dict[str, list[Any]] = {}
    for key, text in (_sides(each, "--grid takes KEY=A,B,C") for each in assignments):
        values = (value.strip() for value in re.findall(r"(?:\[[^\[\]]*\]|[^,])+", text))
        grid.setdefault(key, []).extend(_value(value) for value in values if value)
    return grid


def as_typed(value: Any) -> str:
    """A value as `parse_assignments` would take it."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)


def changed(data: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of nested `data` with the values at dotted keys replaced."""
    result = dict(data)
    for key, value in changes.items():
        group, _, rest = key.partition(".")
        inner = result.get(group, {})
        if rest and not isinstance(inner, Mapping):
            raise InputError(f"Unknown key {key!r}: '{group}' is a single value.")
        result[group] = changed(inner, {rest: value}) if rest else value
    return result


def dotted(data: Mapping[str, Any]) -> dict[str, Any]:
    """The values of groups of settings, each under its dotted key."""
    groups = ((key, value if isinstance(value, Mapping) else {"": value}) for key, value in data.items())
    return {f"{key}.{name}".rstrip("."): value for key, group in groups for name, value in group.items()}


class Setting(NamedTuple):
    key: str
    help: str
    choices: list[str]
    bounds: list[float]  # the lowest and the highest, or none
    whole: bool  # it is one whole number

    @property
    def allowed(self) -> str:
        return ", ".join(self.choices) or " to ".join(f"{bound:,}" for bound in self.bounds)


def declared(model: type[Settings], prefix: str = "") -> Iterator[Setting]:
    """Every setting of `model` and of its subgroups, under its dotted key."""
    for name, field in model.model_fields.items():
        kind = field.annotation
        if isinstance(kind, type) and issubclass(kind, Settings):
            yield from declared(kind, f"{prefix}{name}.")
        elif field.description:
            bounds = [getattr(rule, end) for end in ("ge", "le") for rule in field.metadata if hasattr(rule, end)]
            choices = ["true", "false"] if kind is bool else [arg for arg in get_args(kind) if isinstance(arg, str)]
            yield Setting(prefix + name, field.description, choices, bounds, kind in (int, int | None))

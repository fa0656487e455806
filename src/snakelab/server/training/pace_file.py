"""The speed at which the lab last trained a run, kept in its folder."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from snakelab.errors import InputError
from snakelab.files import read_bytes, write_bytes
from snakelab.runs.folder import RunFolder
from snakelab.server.messages import Speed

_NAME = ".pace.json"
_SPEED: TypeAdapter[float | None] = TypeAdapter(Speed | None)


def read_pace(folder: RunFolder) -> float | None:
    """Moves a second, or None for flat out."""
    with suppress(InputError, ValidationError):
        return _SPEED.validate_json(read_bytes(folder.path / _NAME, 100))
    return None


def keep_pace(folder: RunFolder, speed: float | None) -> None:
    """A pause is no pace, and a folder that isn't a run yet must stay empty."""
    if speed != 0 and folder.recipe.exists():
        with suppress(InputError):
            write_bytes(folder.path / _NAME, _SPEED.dump_json(speed), durable=False)

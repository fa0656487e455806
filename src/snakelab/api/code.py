"""Loading a user's own senses and fitnesses."""

import runpy
import traceback
from pathlib import Path

from snakelab.errors import InputError
from snakelab.files import PathLike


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

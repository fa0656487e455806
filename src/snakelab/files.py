"""Reading users' files within a size limit, and writing ours so that a crash leaves the old one whole."""

import json
import os
import re
import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

from filelock import FileLock, Timeout

from snakelab.errors import InputError, require_kind

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 256 * 2**20
LOCK = ".lock"
Result = TypeVar("Result")
_PATIENCE_SECONDS = 5


def as_path(value: Any) -> Path:
    require_kind(value, str | os.PathLike, "This must be the name of a file or folder")
    return Path(value)


def patiently(action: Callable[..., Result], *arguments: Any) -> Result:
    """Windows refuses to replace or delete a file while another process, such as the lab, is reading it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(0.01)
    return action(*arguments)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB.")
        # On Windows, a file can't be opened in the instant that it is being replaced.
        opening = partial(path.open, "rb")
        with patiently(opening) if os.name == "nt" and path.is_file() else opening() as file:
            return cast(bytes, file.read(size or limit))  # A pipe has no size.
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error


def as_text(data: bytes, source: object) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{source} is not UTF-8 text. If it is a text file, save it as UTF-8.") from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return as_text(read_bytes(path, limit), path)


def parse_json(text: str, source: object) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is cut off or is not JSON: {error}.") from error


def output_path(given: Any, force: bool) -> Path:
    """The one rule for a file that a user asks for: it replaces another only with `force`."""
    path = as_path(given)
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
    return path


def numbered(path: Path) -> Iterator[Path]:
    """NAME, NAME-2, NAME-3 and so on, for finding a name that is free."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def quoted(path: PathLike) -> str:
    """A path as it is typed in this system's shell, such that no command takes it for an option."""
    text = os.fspath(path)
    text = f"./{text}" if text.startswith("-") else text
    if os.name == "nt":
        return text if re.fullmatch(r"[\w./:\\-]+", text) else f'"{text}"'
    return shlex.quote(text)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a full disk or a read-only folder in plain words."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from error


def _draft_of(path: Path) -> Path:
    return path.parent / f".{path.name}.part"


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete.

    `durable` also waits for the disk, so that the file survives a power cut.
    """
    draft = _draft_of(path)
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            patiently(draft.replace, path)
            if durable:
                _sync(path.parent)
        finally:
            draft.unlink(missing_ok=True)


def _sync(folder: Path) -> None:
    """Wait until the disk has the folder's new names. Windows and some network drives can't be asked."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_bytes(path: Path, data: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as file:
        file.write(data)


def require_vacant(folder: Path, *leftovers: Path) -> None:
    """It is empty, but for what a writer of ours may have left on its way to these files."""
    ours = {LOCK, *(name for file in leftovers for name in (file.name, _draft_of(file).name))}
    with writing_to(folder):
        if not {entry.name for entry in folder.iterdir()} <= (ours if (folder / LOCK).exists() else set()):
            raise InputError(f"{folder} is not empty. Choose another --out.")


def new_folder(path: Path | None, parent: Path = Path(), name: str = "") -> Path:
    """The folder at `path`, made if need be; or without one, a new PARENT/NAME-DATE-TIME."""
    with writing_to(path or parent):
        (path or parent).mkdir(parents=True, exist_ok=True)
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60].ljust(1, "_") + time.strftime("-%Y%m%d-%H%M%S")
        names = numbered(parent / stem)
        while path is None:
            with suppress(FileExistsError):
                (free := next(names)).mkdir()
                path = free
    return path


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system lets go of the lock however the process ends."""
    lock = FileLock(folder / LOCK, timeout=0.5)  # Long enough for `has_writer` to let go.
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is training in {folder}. Stop it first.") from None
    except OSError as error:
        raise InputError(f"Can't write in {folder}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def has_writer(folder: Path) -> bool:
    try:
        with FileLock(folder / LOCK, timeout=0.02, poll_interval=0.005) if (folder / LOCK).exists() else nullcontext():
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def printable(text: str) -> str:
    """A name or a message as one line, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)

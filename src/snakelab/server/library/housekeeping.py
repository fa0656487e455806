"""Renaming and removing runs, sweeps and loaded agents. What is removed waits in a bin, and can be brought back."""

import re
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from snakelab.errors import InputError
from snakelab.files import has_writer, new_folder, patiently, read_bytes, write_bytes, writing_to
from snakelab.runs.folder import RunFolder
from snakelab.server.library.catalogue import Library
from snakelab.server.library.uploads import free_name
from snakelab.server.resources import Item, Removed

MAX_NAME_LENGTH = 100
# What no folder may be called on some system, since runs are copied between machines.
_UNFIT = re.compile(r'[<>:"/\\|?*]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_LABEL = ".removed.json"


def _checked_name(item: Item, given: str) -> str:
    name = given.strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"A name has 1 to {MAX_NAME_LENGTH} characters, on one line.")
    if item.kind != "agent" and _UNFIT.search(name):
        raise InputError("That can't be a folder's name. Leave out < > : \" / \\ | ? *, and a dot at either end.")
    return name


class Housekeeping:
    """Each thing in the bin has a folder of its own, in `.bin` in the runs folder, with a label beside it."""

    def __init__(self, library: Library, release: Callable[[str], None]) -> None:
        """`release` refuses the name of a run that the lab is training, and otherwise forgets that it ever did."""
        self._library, self._release, self._lock = library, release, threading.Lock()

    @property
    def _bin(self) -> Path:
        return self._library.inside(self._library.runs / ".bin")

    def _idle_path(self, item: Item) -> Path:
        if item.kind == "agent":
            return self._library.uploads.file(item.name.removeprefix("file:"))
        if "/" in item.name:
            raise InputError("A sweep's runs can't be changed alone.")
        self._release(item.name)
        sweep = self._library.sweep(item.name)
        if not (sweep.file if item.kind == "sweep" else RunFolder(sweep.path).recipe).is_file():
            raise InputError(f"There is no {item.kind} called {item.name[:80]!r}.")
        if has_writer(sweep.path):
            raise InputError(f"{item.name} is training. Stop it first.")
        return sweep.path

    def rename(self, item: Item, given: str) -> None:
        name = _checked_name(item, given)
        with self._lock:
            path = self._idle_path(item)
            if item.kind == "agent":
                return self._library.uploads.rename(path.stem, name)
            with writing_to(target := path.with_name(name)):
                if target.exists() and not target.samefile(path):
                    raise InputError(f"There is already a run or a sweep called {name}.")
                patiently(path.rename, target)
        return None

    def remove(self, item: Item) -> None:
        with self._lock:
            path = self._idle_path(item)
            name = self._library.uploads.read(path.stem).name if item.kind == "agent" else item.name
            place = new_folder(None, self._bin, item.kind)
            label = Removed(id=place.name, kind=item.kind, name=name, removed_at=time.time())
            write_bytes(place / _LABEL, label.model_dump_json().encode())
            with writing_to(place):
                patiently(path.rename, place / path.name)

    def removed(self) -> list[Removed]:
        """Newest first."""
        found = []
        for label in self._bin.glob(f"*/{_LABEL}"):
            with suppress(InputError, ValidationError):
                removed = Removed.model_validate_json(read_bytes(self._library.inside(label)))
                found += [removed.model_copy(update={"id": label.parent.name})] * bool(_contents(label.parent))
        return sorted(found, key=lambda each: each.removed_at, reverse=True)

    def bring_back(self, id_: str) -> None:
        """If another has its name by now, it gets a number."""
        with self._lock:
            removed = next((each for each in self.removed() if each.id == id_), None)
            if not removed:
                raise InputError("That is no longer in the bin.")
            runs = self._library.runs
            with writing_to(runs):
                for path in _contents(self._bin / id_):
                    if removed.kind == "agent":
                        self._library.uploads.take_back(self._library.inside(path))
                    else:
                        patiently(path.rename, runs / free_name(path.name, [each.name for each in runs.iterdir()], "-"))
                shutil.rmtree(self._bin / id_)

    def delete_for_good(self, ids: list[str]) -> None:
        with self._lock, writing_to(self._bin):
            for each in self.removed():
                if each.id in ids:
                    shutil.rmtree(self._bin / each.id)


def _contents(place: Path) -> list[Path]:
    return [path for path in place.iterdir() if not path.name.startswith(".")]

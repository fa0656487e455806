"""The runs that this lab is training, each in a process of its own."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakelab.errors import InputError
from snakelab.files import has_writer
from snakelab.runs.folder import RunFolder
from snakelab.server.training.child import REFUSED

MAX_RUNS_AT_ONCE = 3
_PATIENCE_SECONDS = 60
_FIRST_SPEED = 6  # for a run that began paused


class TrainingProcess:
    def __init__(self, folder: RunFolder, job: dict[str, Any], speed: float | None) -> None:
        self.folder, self.speed, self.paused = folder, _FIRST_SPEED if speed == 0 else speed, speed == 0
        self._asked_to_stop = False
        self.ended = 0.0
        self.problem: str | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (It lives as long as the process.)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "snakelab.server.training.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            # Ctrl-C is for the lab, which then stops its runs in good order. Windows needs the second option.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._send({**job, "folder": str(folder.path), "speed": speed})
        self._reaper = threading.Thread(target=self._reap, daemon=True)
        self._reaper.start()

    @property
    def alive(self) -> bool:
        return self._reaper.is_alive()

    def _reap(self) -> None:
        status = self._process.wait()
        interrupted = self._asked_to_stop and status != REFUSED  # A library that is loading may make an error of it.
        self.ask_to_stop()
        with self._errors as errors:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").strip().splitlines()
        self.ended = time.time()
        if status and not interrupted:
            self.problem = lines[-1] if lines and status > 0 else f"Training was killed (status {status})."
        if not self.folder.recipe.exists():  # It was stopped before it began.
            self.problem = self.problem or "It was stopped before it began."
            with suppress(OSError):
                self.folder.path.rmdir()

    def _send(self, order: dict[str, Any]) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # It has just ended.
            self._process.stdin.write(json.dumps(order).encode() + b"\n")
            self._process.stdin.flush()

    def pace(self, speed: float | None, steps: int = 0) -> None:
        """At 0 it pauses, and remembers its speed."""
        self.speed, self.paused = self.speed if speed == 0 else speed, speed == 0
        self._send({"speed": speed, "steps": steps})

    def ask_to_stop(self) -> None:
        self._asked_to_stop = True
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def stop(self) -> None:
        self.ask_to_stop()
        self._reaper.join(_PATIENCE_SECONDS)
        self._asked_to_stop = False  # If it comes to killing it, that is worth a word.
        self._process.kill()
        self._reaper.join()


class TrainingProcesses:
    def __init__(self, runs: Path, code: list[Path]) -> None:
        """`code` is what the lab was started with."""
        self._runs, self._code = runs, [str(file) for file in code]
        self.children: dict[str, TrainingProcess] = {}
        self._lock = threading.Lock()

    def start(self, folder: Callable[[], RunFolder], job: dict[str, Any], speed: float | None) -> str:
        """`folder` is called only once there is room for another run. Returns the run's name."""
        with self._lock:
            running = [name for name, child in self.children.items() if child.alive]
            if len(running) >= MAX_RUNS_AT_ONCE:
                raise InputError(f"The lab trains at most {MAX_RUNS_AT_ONCE} runs at once. Stop one first.")
            found = folder()
            name = found.path.relative_to(self._runs).as_posix()
            if name in running or has_writer(found.path):
                raise InputError("That run is already training.")
            self.children = self.children | {name: TrainingProcess(found, job | {"code": self._code}, speed)}
            return name

    def running(self, name: str) -> TrainingProcess:
        child = self.children.get(name)
        if not (child and child.alive):
            raise InputError("This lab isn't training that run. One that was started in a terminal is stopped there.")
        return child

    def release(self, name: str) -> None:
        """Before a run is renamed or removed."""
        with self._lock:
            if name in self.children and self.children[name].alive:
                raise InputError(f"{name} is training. Stop it first.")
            self.children = {key: child for key, child in self.children.items() if key != name}

    def stop_all(self) -> None:
        for child in self.children.values():
            child.ask_to_stop()
        for child in self.children.values():
            child.stop()

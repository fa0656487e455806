"""A run's state and curves, read from its folder. Only what has been added since the last look is read."""

import json
import threading
from array import array
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from snakelab.errors import InputError
from snakelab.files import has_writer
from snakelab.game import ENDINGS
from snakelab.runs.folder import RunFolder
from snakelab.server.resources import Curves, RunInfo
from snakelab.server.training.forms import FIRST_SPEEDS
from snakelab.server.training.pace_file import read_pace
from snakelab.server.training.processes import TrainingProcess
from snakelab.training.recipe import find_recipe
from snakelab.training.trainer import Recipe

MAX_POINTS = 300
_COLUMNS = ("generations", "episodes", "steps", "seconds", "mean_score", "validation_score", "champion_score")
_RECENT_GAMES = 30


class Metrics:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self._columns = {name: array("d") for name in (*_COLUMNS, *ENDINGS)}
        self._length, self._last_line = 0, b""
        self.last: dict[str, Any] = {}
        self.rounds = self.best_score = 0

    def refresh(self) -> "Metrics":
        if not self._path.exists():
            self._clear()
            return self
        with self._lock, self._path.open("rb") as file:
            file.seek(self._length - len(self._last_line))
            if file.read(len(self._last_line)) != self._last_line:  # A resume has taken back some rounds.
                self._clear()
                file.seek(0)
            for line in file:
                if line.endswith(b"\n"):
                    self._add(line)
        return self

    def _add(self, line: bytes) -> None:
        try:
            row = json.loads(line)
            values = [float(row.get(name, 0)) for name in _COLUMNS] + [float(row["endings"][name]) for name in ENDINGS]
            self.best_score = max(self.best_score, row["max_score"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"Its {self._path.name} is damaged.") from error
        for column, value in zip(self._columns.values(), values, strict=True):
            column.append(value)
        self._length, self._last_line, self.last, self.rounds = self._length + len(line), line, row, self.rounds + 1

    def curves(self) -> Curves:
        with self._lock:
            columns = {name: np.array(column) for name, column in self._columns.items()}
        rounds = len(columns["steps"])
        if not rounds:
            return Curves(columns={}, endings={}, remark=None)
        games_a_round = max(sum(columns[name].sum() for name in ENDINGS) / rounds, 1)
        smoothing = min(int(_RECENT_GAMES / games_a_round), rounds // 10)  # A share of one game is only noise.
        size = max(-(-rounds // MAX_POINTS), smoothing)
        starts = np.arange(rounds // size) * size
        ends = np.append(starts[1:], rounds)
        sums = {name: np.add.reduceat(column, starts) for name, column in columns.items()}
        games = np.maximum(sum(sums[name] for name in ENDINGS), 1)
        averaged = {name: sums[name] / (ends - starts) for name in ("mean_score", "validation_score")}
        return Curves(
            columns={name: averaged.get(name, columns[name][ends - 1]).round(3).tolist() for name in _COLUMNS},
            endings={name: (sums[name] / games).round(3).tolist() for name in ENDINGS},
            remark=_remark(columns),
        )


def _remark(columns: dict[str, np.ndarray]) -> str | None:
    games = np.cumsum(sum(columns[name] for name in ENDINGS)[::-1])  # type: ignore[index]
    recent = min(int(np.searchsorted(games, _RECENT_GAMES)), len(games) - 1)
    looping = sum(columns[name][::-1][: recent + 1].sum() for name in ("starved", "step_limit")) / max(games[recent], 1)
    if looping <= 0.5:
        return None
    return f"The snake is mostly going round in circles: {looping:.0%} of its latest games ran out of time."


@lru_cache(maxsize=256)
def metrics_of(path: Path) -> Metrics:
    return Metrics(path)


@lru_cache(maxsize=256)
def _recipe(path: Path, modified: int) -> Recipe:
    return find_recipe(path)


def recipe_of(folder: RunFolder) -> Recipe:
    return _recipe(folder.recipe, RunFolder.open(folder.path).recipe.stat().st_mtime_ns)


def run_info(folder: RunFolder, child: TrainingProcess | None) -> RunInfo:
    ours, problem = bool(child and child.alive), child.problem if child else None
    known: dict[str, Any] = {"name": folder.path.name, "ours": ours}
    known |= {"speed": child.speed, "paused": child.paused} if child and ours else {"speed": read_pace(folder)}
    if ours and not folder.recipe.exists():
        return RunInfo(state="starting", **known)
    try:
        recipe, metrics = recipe_of(folder), metrics_of(folder.metrics).refresh()
    except InputError as error:
        return RunInfo(state="broken", problem=problem or str(error), **known)
    if child and problem and folder.checkpoint.exists() and folder.checkpoint.stat().st_mtime > child.ended:
        problem = None  # It has since gone on in a terminal.
    last, budget, kind = metrics.last, recipe.budget, recipe.kind
    progress = 1 if budget.is_met_by(last.get("champion_score")) else budget.share(last) if last else 0
    return RunInfo(
        state="training" if ours or has_writer(folder.path) else "finished" if progress >= 1 else "stopped",
        recipe=recipe.name,
        kind=kind,
        board=str(recipe.board),
        unit=recipe.unit,
        paceable=kind in FIRST_SPEEDS,
        problem=problem,
        spent=last.get(recipe.unit, 0),
        budget=budget.limits.get(recipe.unit),
        progress=progress,
        seconds=last.get("seconds", 0),
        rounds=metrics.rounds,
        champion_score=last.get("champion_score"),
        best_score=metrics.best_score,
        **known,
    )

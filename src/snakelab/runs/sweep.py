"""A sweep on disk: what is to be trained and judged, and the verdicts so far. Its runs are folders beside them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field
from pydantic_core import to_json

from snakelab.agents.fingerprint import Fingerprint
from snakelab.arena.report import Report
from snakelab.errors import InputError
from snakelab.files import parse_json, read_text, write_bytes
from snakelab.game import Board, Rules, World
from snakelab.runs.folder import RunFolder, how_to_resume
from snakelab.settings import Settings
from snakelab.versions import upgraded, version_of

MAX_RUNS = 10_000


class Entry(Settings):
    """One row of the table: a recipe that is trained with every seed, or a fixed agent."""

    label: str
    board: Board
    rules: Rules
    games: int = Field(1, ge=1)  # on which it is judged
    recipe: dict[str, Any] | None = None
    agent: str | None = None  # a built-in name or a whole path
    fingerprint: Fingerprint | None = None  # of the recipe's sense, if that is a user's

    @property
    def world(self) -> World:
        return World(self.board, self.rules)


class Design(Settings):
    entries: list[Entry] = Field(min_length=1, max_length=MAX_RUNS)
    seeds: list[int] = Field(min_length=1, max_length=MAX_RUNS)
    baseline: str

    def trials(self, index: int) -> dict[str, int | None]:
        """What an entry's verdicts are filed under, each with its seed. A run's folder has that name too."""
        entry = self.entries[index]
        stem = f"{index + 1}-" + re.sub(r"[^A-Za-z0-9]+", "-", entry.label).strip("-")[:60]
        return {f"{stem}-seed{seed}": seed for seed in self.seeds} if entry.recipe else {stem: None}


class Verdict(Settings):
    """How a champion or a fixed agent did on the sweep's games, and what its training took."""

    assist: str
    mean_score: float
    variance: float  # of that mean, from the chance in its games
    win_rate: float
    steps_to_win: float | None
    diverged: bool = False
    steps: int = 0
    seconds: float = 0
    curve: list[tuple[int, float]] = Field(default_factory=list)  # training steps, and the champion's validation mean

    @classmethod
    def of(cls, report: Report, rows: list[dict[str, Any]], diverged: bool) -> "Verdict":
        """`rows` are a run's metrics."""
        some = [*rows[: -1 : len(rows) // 100 + 1], *rows[-1:]]
        return cls(
            assist=report.assist,
            mean_score=report.mean_score,
            variance=report.scores.var(ddof=min(report.games - 1, 1)) / report.games,
            diverged=diverged,
            win_rate=report.win_rate,
            steps_to_win=report.mean_steps_to_win,
            curve=[(row["steps"], round(row["champion_score"], 3)) for row in some],
            **{name: row[name] for row in rows[-1:] for name in ("steps", "seconds")},
        )


def _read(path: Path, key: str) -> Any:
    data = upgraded("sweep", parse_json(read_text(path), path), path)
    return data.get(key) if isinstance(data, dict) else data


def _write(path: Path, **parts: Any) -> None:
    write_bytes(path, to_json({"format": version_of("sweep"), **parts}, indent=1))


@dataclass(frozen=True)
class SweepFolder:
    path: Path

    @property
    def file(self) -> Path:
        return self.path / "sweep.json"

    def run(self, trial: str) -> RunFolder:
        return RunFolder(self.path / trial)

    def read_design(self) -> Design:
        if not self.file.is_file():
            raise InputError(f"{self.path} is not a sweep's folder: it has no {self.file.name}.")
        return Design.parse(_read(self.file, "design"), self.file)

    def write_design(self, design: Design) -> None:
        _write(self.file, kind="sweep", design=design)

    def read_verdict(self, trial: str) -> Verdict | None:
        file = self.path / "verdicts" / f"{trial}.json"
        return Verdict.parse(_read(file, "verdict"), file) if file.exists() else None

    def write_verdict(self, trial: str, verdict: Verdict) -> None:
        _write(self.path / "verdicts" / f"{trial}.json", verdict=verdict)


def find_sweeps(parent: Path) -> list[SweepFolder]:
    return [SweepFolder(file.parent) for file in sorted(parent.glob("*/sweep.json"))]


def sweep_of(run: RunFolder) -> SweepFolder | None:
    """The sweep whose table counts on this run, if any."""
    path = run.path.resolve()
    sweep = SweepFolder(path.parent)
    if not sweep.file.is_file():
        return None
    design = sweep.read_design()
    return sweep if any(path.name in design.trials(index) for index in range(len(design.entries))) else None


def require_no_sweep(run: RunFolder) -> None:
    if sweep := sweep_of(run):
        raise InputError(
            f"A sweep's runs can't be changed alone, or its table would be wrong. Go on with all of them by: "
            f"{how_to_resume(sweep.path)}. Or start a new run --from this one."
        )

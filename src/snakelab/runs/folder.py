"""A run on disk: its recipe, metrics, champions and checkpoint."""

import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from snakelab.agents import Agent, Population, decode_agent
from snakelab.errors import DamageError, InputError
from snakelab.files import (
    new_folder,
    patiently,
    quoted,
    read_bytes,
    replacing,
    require_vacant,
    sole_writer,
    write_bytes,
    writing_to,
)
from snakelab.runs.checkpoint import MAX_CHECKPOINT_BYTES, Checkpoint, encode_checkpoint, read_checkpoint

DEFAULT_PARENT = Path("runs")
MAX_KEPT_BYTES = 256 * 2**20
_IN_EVERY_ROW = {"steps", "seconds", "mean_score", "validation_score", "champion_score"}


class _File(str):
    def __get__(self, folder: "RunFolder", _: type) -> Path:
        return folder.path / self


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def create(cls, path: Path | None, recipe: str, parent: Path = DEFAULT_PARENT) -> "RunFolder":
        """A new folder, or an empty one. By default it is runs/RECIPE-DATE-TIME."""
        folder = cls(new_folder(path, parent, recipe))
        folder.require_empty()
        return folder

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        if not cls(path).recipe.is_file():
            fault = "has no recipe.toml" if path.is_dir() else "is a file" if path.exists() else "doesn't exist"
            raise InputError(f"{path} is not a run folder: it {fault}.")
        return cls(path)

    recipe, metrics, best = _File("recipe.toml"), _File("metrics.jsonl"), _File("best.safetensors")
    checkpoint, previous_checkpoint = _File("checkpoint.safetensors"), _File("checkpoint-previous.safetensors")
    snapshot = _File("live.safetensors")

    @property
    def latest_checkpoint(self) -> Path:
        lost = not self.checkpoint.exists() and self.previous_checkpoint.exists()
        return self.previous_checkpoint if lost else self.checkpoint

    def require_empty(self) -> None:
        if self.recipe.exists():
            raise InputError(
                f"{self.path} already holds a run. Choose another --out, or go on with: {how_to_resume(self.path)}"
            )
        # A run that is killed before its recipe is written leaves checkpoints, and no champion that could be lost.
        require_vacant(self.path, self.checkpoint, self.previous_checkpoint, self.recipe)

    def writing(self) -> AbstractContextManager[None]:
        return sole_writer(self.path)

    def read_champion(self) -> Agent:
        if not self.best.exists():
            raise InputError(f"{self.path} has no champion yet. Go on with: {how_to_resume(self.path)}")
        return replace(decode_agent(read_bytes(self.best), str(self.best)), name=str(self.path))

    def read_population(self) -> Population:
        """The population of the last checkpoint, with the champion put first."""
        alone, checkpoint = Population.of(self.read_champion()), self.read_checkpoint()
        genes, tally = checkpoint.tensors.get("population", alone.genes), checkpoint.facts.get("trainer", {})
        if not np.array_equal(genes[0], alone.genes[0]):
            genes = np.concatenate([alone.genes, genes[:-1]])
        return replace(
            alone,
            genes=genes,
            generation=tally.get("generations", 0),
            best_score=tally.get("best_score", 0),
            best_fitness=tally.get("best_fitness", 0),
        )

    def read_history(self) -> Population:
        """The best so far at each round that is kept, newest first. The newest is the champion."""
        kept = [decode_agent(read_bytes(file), str(file)) for file in self.champions().values() or [self.best]]
        so_far = accumulate(kept[:-1], partial(max, key=lambda agent: agent.origin["validation_score"]))
        champion = self.read_champion()
        genes = np.array([agent.decider.genes for agent in [*so_far, champion]])
        generations = [agent.origin.get("generations", 0) for agent in kept]
        return replace(Population.of(champion), genes=genes[::-1], generations=generations[::-1])

    def read_metrics(self, rounds: int | None = None) -> list[dict[str, Any]]:
        """A row for each round, or for the first few. A last line that is still being written is left out."""
        if not self.metrics.exists():
            return []
        lines = [line for line in read_bytes(self.metrics, MAX_CHECKPOINT_BYTES).split(b"\n")[:-1] if line.strip()]
        try:
            rows = [dict(json.loads(line)) for line in lines[:rounds]]
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.metrics} is damaged: {error}.") from error
        if any(not row.keys() >= _IN_EVERY_ROW for row in rows):
            raise InputError(f"{self.metrics} is damaged: a line lacks some of {', '.join(sorted(_IN_EVERY_ROW))}.")
        return rows

    def append_metrics(self, row: dict[str, Any]) -> int:
        """Returns the file's new length."""
        with writing_to(self.metrics), self.metrics.open("ab") as file:
            file.write(json.dumps(row).encode() + b"\n")
            return file.tell()

    def champions(self) -> dict[int, Path]:
        """The best of each round that is kept, oldest first."""
        files = (self.path / "champions").glob("*.safetensors")
        return dict(sorted((int(file.stem), file) for file in files if file.stem.isdecimal()))

    def add_champion(self, round_: int, data: bytes, keep: int) -> None:
        """Past `keep` of them, or MAX_KEPT_BYTES, every second one goes, so that those left stay evenly spread."""
        keep = _most_kept(keep, len(data))
        stride = _stride(round_, keep)
        if round_ % stride == 0:
            write_bytes(self.path / "champions" / f"{round_:06}.safetensors", data, durable=False)
        if stride > _stride(round_ - 1, keep):
            self._thin(stride)

    def _thin(self, stride: int) -> None:
        with writing_to(self.path):
            for number, file in self.champions().items():
                if number % stride:
                    patiently(file.unlink)

    def take_in(self, files: Mapping[str, bytes], keep: int) -> None:
        """Store what a copy of this run has made elsewhere. The checkpoint follows all that it counts on."""
        for name in sorted(files.keys() - {self.previous_checkpoint.name}, key=self.checkpoint.name.__eq__):
            if name == self.checkpoint.name:
                self._replace_checkpoint(files[name])
            else:
                write_bytes(self.path / name, files[name], durable="/" not in name)
        if kept := self.champions():
            rounds = self.read_checkpoint().facts["rounds"]
            self._thin(_stride(rounds, _most_kept(keep, kept[max(kept)].stat().st_size)))

    def forget_after(self, round_: int, metrics_length: int) -> None:
        """Drop what was written after a checkpoint, since it is about to be made again."""
        with writing_to(self.path):
            if self.metrics.exists() and self.metrics.stat().st_size != metrics_length:
                # After a power cut it may instead be too short, and end in the middle of a line.
                os.truncate(self.metrics, self.metrics.read_bytes().rfind(b"\n", 0, metrics_length) + 1)
            for number, file in self.champions().items():
                if number > round_ or not file.stat().st_size:  # A power cut can leave one empty.
                    patiently(file.unlink)

    def write_checkpoint(self, checkpoint: Checkpoint) -> None:
        self._replace_checkpoint(encode_checkpoint(checkpoint))

    def _replace_checkpoint(self, data: bytes) -> None:
        """The one before is kept, in case this one is damaged later. What it counts on reaches the disk first."""
        if self.metrics.exists():
            with writing_to(self.metrics), self.metrics.open("ab") as metrics:
                os.fsync(metrics.fileno())
        with replacing(self.checkpoint) as file:
            file.write(data)
            file.flush()
            if self.checkpoint.exists():
                patiently(self.checkpoint.replace, self.previous_checkpoint)

    def read_checkpoint(self) -> Checkpoint:
        try:
            return read_checkpoint(self.latest_checkpoint)
        except DamageError as error:
            advice = f"A new run can start --from {quoted(self.best)}"
            with suppress(InputError):
                read_checkpoint(self.previous_checkpoint)
                advice = f"The checkpoint before it is whole. To go on from there, delete {self.checkpoint}"
            raise InputError(f"{error} {advice}") from error

    def write_snapshot(self, snapshot: Checkpoint) -> None:
        write_bytes(self.snapshot, encode_checkpoint(snapshot), durable=False)

    def read_snapshot(self) -> Checkpoint:
        return read_checkpoint(self.snapshot)


def how_to_resume(path: Path) -> str:
    return f"snakelab resume {quoted(path)}"


def _most_kept(keep: int, size: int) -> int:
    return min(keep, max(MAX_KEPT_BYTES >> size.bit_length(), 2))


def _stride(round_: int, keep: int) -> int:
    stride = 1
    while round_ // stride > keep:
        stride *= 2
    return stride


def find_runs(parent: Path) -> list[RunFolder]:
    return [RunFolder(recipe.parent) for recipe in sorted(parent.glob("*/recipe.toml"))]

"""A trainer's state, or a snapshot of it, and its file."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from snakelab.errors import DamageError, InputError
from snakelab.files import read_bytes
from snakelab.settings import Format, Settings
from snakelab.tensors import pack, unpack

MAX_CHECKPOINT_BYTES = 2**32


class _Description(Settings):
    format: Format
    kind: Literal["checkpoint"]
    facts: dict[str, Any]
    checksum: int


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Nothing changes these arrays once they are here."""

    facts: dict[str, Any]
    tensors: dict[str, np.ndarray]

    def tensor(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        if name not in self.tensors or self.tensors[name].shape != shape:
            raise InputError(
                f"Its '{name}' doesn't fit recipe.toml. To train with other settings, start a run with --from."
            )
        return self.tensors[name]

    def fill(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, array in arrays.items():
            array[...] = self.tensor(name, array.shape)

    def checksum(self) -> int:
        """Compiled code trusts the games that a checkpoint holds, so damage must not get that far."""
        total = zlib.crc32(json.dumps(self.facts).encode())
        for name in sorted(self.tensors):
            total = zlib.crc32(np.ascontiguousarray(self.tensors[name]).data, total)
        return total


def encode_checkpoint(checkpoint: Checkpoint) -> bytes:
    description = {"format": 1, "kind": "checkpoint", "facts": checkpoint.facts, "checksum": checkpoint.checksum()}
    return pack(description, checkpoint.tensors)


def read_checkpoint(path: Path) -> Checkpoint:
    data = read_bytes(path, MAX_CHECKPOINT_BYTES)
    header: dict[str, Any] = {}
    try:
        header, tensors = unpack(data, path)
        description = _Description.parse(header, path)
    except InputError as error:
        if header.get("format", 1) != 1:
            raise
        raise DamageError(f"{path} is cut off or damaged.") from error
    checkpoint = Checkpoint(description.facts, tensors)
    if checkpoint.checksum() != description.checksum:
        raise DamageError(f"{path} is damaged.")
    return checkpoint

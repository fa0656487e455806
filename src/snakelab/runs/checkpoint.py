"""A trainer's state, or a snapshot of it, and its file."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from snakelab.errors import DamageError, InputError
from snakelab.files import read_bytes
from snakelab.tensors import pack, unpack
from snakelab.versions import upgraded, version_of

MAX_CHECKPOINT_BYTES = 2**32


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
    header = {"format": version_of("checkpoint"), "kind": "checkpoint", "facts": checkpoint.facts}
    return pack(header | {"checksum": checkpoint.checksum()}, checkpoint.tensors)


def read_checkpoint(path: Path) -> Checkpoint:
    data = read_bytes(path, MAX_CHECKPOINT_BYTES)
    try:
        header, tensors = unpack(data, path)
    except InputError as error:
        raise DamageError(f"{path} is cut off or damaged.") from error
    current, facts = upgraded("checkpoint", header, path), header.get("facts")
    if not isinstance(facts, dict) or Checkpoint(facts, tensors).checksum() != header.get("checksum"):
        raise DamageError(f"{path} is damaged.")
    return Checkpoint(current["facts"], tensors)

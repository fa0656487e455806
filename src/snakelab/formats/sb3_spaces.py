"""What a Stable-Baselines3 zip says of its environment, in the readable fields beside its pickles."""

import base64
import math
import pickletools
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from snakelab.errors import InputError
from snakelab.game import MAX_CELLS, MAX_DIMENSIONS, OBSTACLE, Board

BOARD_ATTRIBUTE = "snakelab_board"
"""Our observation spaces carry their board under this name, and the library copies it into the zip."""
_CLIP = 10  # VecNormalize's


class Spaces(NamedTuple):
    shape: tuple[int, ...]  # of an observation
    whole: bool  # its numbers are integers
    bounds: tuple[float, float]
    actions: int
    board: Board | None  # if our own environment saved it

    @property
    def inputs(self) -> int:
        return math.prod(self.shape)

    @property
    def is_ouroboros(self) -> bool:
        """Flat integers from 0 to cells − 1, for a cube with two actions to each dimension."""
        cube = self.actions % 2 == 0 and any(_boxes(self.inputs, self.actions // 2, cubes=True))
        return cube and self.whole and len(self.shape) == 1 and self.bounds == (0, self.inputs - 1)

    @property
    def is_our_grid(self) -> bool:
        return not self.whole and self.bounds == (OBSTACLE, self.board.cells if self.board else self.inputs)

    def grid_shapes(self) -> list[tuple[int, ...]]:
        """Some of the boards that a whole-board observation may be of."""
        if len(self.shape) > 1:
            return [self.shape]
        return list(islice(_boxes(self.inputs, self.actions // 2 if self.actions != 3 else 2, self.is_ouroboros), 8))


def _boxes(cells: int, dimensions: int, cubes: bool) -> Iterator[tuple[int, ...]]:
    if not 1 <= dimensions <= MAX_DIMENSIONS or not 2**dimensions <= cells <= MAX_CELLS:
        return
    if cubes or dimensions == 1:
        side = round(cells ** (1 / dimensions))
        yield from [(side,) * dimensions] * (side**dimensions == cells)
        return
    for side in np.flatnonzero(cells % np.arange(2, cells + 1) == 0).tolist():
        yield from ((side + 2, *rest) for rest in _boxes(cells // (side + 2), dimensions - 1, cubes))


def _class_of(field: Mapping[str, Any]) -> str:
    return re.findall(r"\w+", field[":type:"])[-1][:60]


def _numbers(text: Any) -> list[float]:
    return [float(number) for number in re.findall(r"-?(?:inf|\d+\.?\d*(?:e[-+]?\d+)?)", str(text))]


def read_spaces(data: Mapping[str, Any]) -> Spaces:
    seen, actions = data["observation_space"], data["action_space"]
    if _class_of(actions) != "Discrete" or int(actions.get("start", 0)):
        raise InputError(f"Its actions are {_class_of(actions)}, and only Discrete ones that start at 0 can be played.")
    if _class_of(seen) not in ("Box", "MultiBinary"):
        raise InputError(
            f"Its observations are {_class_of(seen)}, which the library encodes in its own way, not a Box."
        )
    shape = tuple(int(side) for side in _numbers(seen.get("_shape", seen.get("shape"))))
    bounds = float(np.float32(min(_numbers(seen.get("low", 0))))), float(np.float32(max(_numbers(seen.get("high", 1)))))
    if len(shape) == 3 and seen["dtype"] == "uint8" and bounds == (0, 255):
        raise InputError(
            "Its observations are images, which the library rescales before its network sees them. "
            "Export its policy to ONNX, as docs/models.md shows."
        )
    if _was_normalised(data, seen["dtype"]):
        raise InputError("It was trained under VecNormalize, whose means and variances are not in the zip.")
    board = Board.parse(seen[BOARD_ATTRIBUTE]) if BOARD_ATTRIBUTE in seen else None
    return Spaces(shape, "float" not in seen["dtype"], bounds, int(actions["n"]), board)


def _was_normalised(data: Mapping[str, Any], dtype: str) -> bool:
    """PPO and A2C keep an original observation only under VecNormalize.

    DQN always keeps one: without VecNormalize, the one before its last. There the sign is that none of the original's
    whole numbers, such as the 1 that marks the head, is still whole in the last observation.
    """
    if not data.get("_last_original_obs") or "buffer_size" not in data:
        return bool(data.get("_last_original_obs"))
    original, last = (_raw_bytes(data[key]) for key in ("_last_original_obs", "_last_obs"))
    before = np.frombuffer(original, dtype)
    after = np.frombuffer(last, dtype if len(last) == len(original) and "float" in dtype else np.float32)
    if "float" not in dtype and np.abs(np.frombuffer(last, dtype).astype(float)).max(initial=0) <= MAX_CELLS:
        return False
    if len(after) != len(before):
        return True
    whole = before % 1 == 0
    changed = (after % 1 != 0) | (np.abs(after) == _CLIP) | ((before == 0) & (after == 0))
    return bool(before[whole].any() and changed[whole].all())


def _raw_bytes(field: Mapping[str, Any]) -> bytes:
    """The contents of a pickled array, found among the pickle's instructions without following any."""
    instructions = pickletools.genops(base64.b64decode(field[":serialized:"]))
    return bytes(max((value for _, value, _ in instructions if isinstance(value, bytes | bytearray)), key=len))

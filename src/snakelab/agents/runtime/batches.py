"""Giving a graph observations in the shape, the type and the batches that it takes."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto

from snakelab.agents.runtime.bounds import tensors_of
from snakelab.agents.runtime.operators import Shape
from snakelab.agents.runtime.reading import refusing
from snakelab.agents.runtime.sessions import open_session
from snakelab.errors import InputError

_LARGEST_BATCH = 256
_FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16)
_WHOLE = (
    TensorProto.UINT8,
    TensorProto.INT8,
    TensorProto.INT16,
    TensorProto.INT32,
    TensorProto.INT64,
    TensorProto.BOOL,
)
Declared = tuple[int | None, ...]
"""A shape in a file, with None for a side that is left open."""


class Seen(NamedTuple):
    """What a sense gives for one game."""

    name: str
    shape: Shape
    channels: bool  # its first axis is of planes or colours


def declared_shape(value: onnx.ValueInfoProto) -> Declared:
    return tuple(dim.dim_value if dim.dim_value > 0 else None for dim in value.type.tensor_type.shape.dim)


def _text(shape: Declared) -> str:
    return " × ".join("any" if side is None else str(side) for side in shape) or "one number"


def _arrangements(seen: Seen) -> Iterator[tuple[Shape, bool]]:
    """The shapes that one observation can take, the sense's own first, and whether the channels then come last."""
    yield from ((shape, False) for shape in (seen.shape, (math.prod(seen.shape),)))
    if seen.channels:
        yield (*seen.shape[1:], seen.shape[0]), True
    else:
        yield from ((shape, False) for shape in ((1, *seen.shape), (*seen.shape, 1)))


def arrangement(declared: Declared, seen: Seen) -> tuple[Shape, bool] | None:
    """The first that an input takes, with an axis for the batch or without."""
    for sides in (declared[1:], declared):
        for shape, last in _arrangements(seen):
            if len(sides) == len(shape) and all(a in (None, b) for a, b in zip(sides, shape, strict=True)):
                return shape, last
    return None


class Batches:
    """A plain graph fitted to one sense. It runs only on sizes of batch for which it is proved to be within bounds."""

    def __init__(self, model: onnx.ModelProto, seen: Seen, outputs: int) -> None:
        (given,) = model.graph.input
        declared, kind = declared_shape(given), given.type.tensor_type.elem_type
        if kind not in (*_FLOATS, *_WHOLE):
            raise InputError("Its input must be a tensor of ordinary numbers, such as float32 or uint8.")
        if not (found := arrangement(declared, seen)):
            raise InputError(
                f"Its input is {_text(declared)}, and the sense '{seen.name}' gives {_text(seen.shape)} for each game. "
                "Check --sense and --board."
            )
        self._model, self._seen, self._outputs = model, seen, outputs
        self._input, self._dtype = given.name, onnx.helper.tensor_dtype_to_np_dtype(kind)
        self._shape, self._channels_last = found
        self._has_batch = len(declared) > len(self._shape)
        self._fixed = declared[0] if self._has_batch else 1
        self._output = self._scores_among(self._fixed or 1)
        self._allowed = {self._fixed or 1: True}

    def _input_shape(self, size: int) -> Shape:
        return (size, *self._shape) if self._has_batch else self._shape

    def _scores_among(self, size: int) -> str:
        """The name of the output that has a score for each move, in a batch of this size."""
        tensors = tensors_of(self._model, self._input_shape(size))
        outputs = {each.name: tensors[each.name] for each in self._model.graph.output}
        needed = [side for side in (size, self._outputs) if side != 1]
        found = [
            name
            for name, (kind, shape) in outputs.items()
            if kind in _FLOATS and [side for side in shape if side != 1] == needed
        ]
        if len(found) == 1 or "scores" in found:
            return "scores" if "scores" in found else found[0]
        if found:
            raise InputError(f"{len(found)} of its outputs have a number for each move. Call the right one 'scores'.")
        gives = ", and ".join(_text(each.shape) for each in list(outputs.values())[:4])
        raise InputError(
            f"For a batch of {size} it gives {gives}, and {size} × {self._outputs} floats are needed: a score for each "
            "move. Check --board and --moves, and export the scores, not the action."
        )

    @cached_property
    def _session(self) -> Any:
        with refusing("ONNX Runtime can't load it"):
            return open_session(self._model)

    def _allows(self, size: int) -> bool:
        """A graph may be too large for this batch, or have been traced in a way that only works for one game."""
        if size not in self._allowed:
            allowed = False
            with suppress(InputError):
                allowed = self._scores_among(size) == self._output
            self._allowed[size] = allowed
        return self._allowed[size]

    def try_out(self, observations: np.ndarray) -> None:
        """Any fault shows now. A graph that mixes up the games of a batch is given one at a time from here on."""
        alone = np.concatenate([self.scores(each[None]) for each in observations])
        spread = np.abs(alone[np.isfinite(alone)]).max(initial=0)
        if not np.allclose(self.scores(observations), alone, rtol=0, atol=0.01 * spread):
            if self._fixed:
                raise InputError("Its scores for one game depend on the other games in the batch.")
            self._fixed = 1

    def scores(self, observations: np.ndarray) -> np.ndarray:
        """[game, output], from flat observations."""
        size = self._fixed or min(1 << (len(observations) - 1).bit_length(), _LARGEST_BATCH)
        while not self._allows(size):
            size //= 2
        with np.errstate(invalid="ignore"):
            given = observations.astype(self._dtype, copy=False)
        if self._dtype.kind != "f" and given is not observations and not np.array_equal(given, observations):
            raise InputError(
                f"Its input is {self._dtype}, which can't hold the numbers of the sense '{self._seen.name}'."
            )
        if spare := -len(given) % size:
            given = np.concatenate([given, given[:1].repeat(spare, axis=0)])
        if self._channels_last:
            given = given.reshape(len(given), self._seen.shape[0], -1).swapaxes(1, 2)
        with refusing("ONNX Runtime can't run it"):
            batches = np.ascontiguousarray(given).reshape(-1, *self._input_shape(size))
            parts = [self._session.run([self._output], {self._input: batch})[0] for batch in batches]
            scores = np.concatenate(parts).reshape(len(given), self._outputs)[: len(observations)]
        if np.isnan(scores).any():
            raise InputError("Some of its scores are NaN.")
        return scores

"""What a body is worth: an estimate of the steps that it will take to fill the board, less those of a usual body.

A small network makes it from counts of how the body and the free cells lie. It chooses among routes, and so bears on
speed alone: with any weights, the solver wins. benchmarks/values.py trains it.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.layout import INPUTS, Layout, new_layout
from snakelab.agents.solving.surroundings import Surroundings
from snakelab.game import Board, Position
from snakelab.jit import compiled, lanes, scratch
from snakelab.jit.lanes import WIDE
from snakelab.tensors import unpack

SIZES = INPUTS, WIDE, WIDE, 1  # of the network's layers


@compiled
class Value(NamedTuple):
    weights: np.ndarray  # for each layer, a row of biases and then one for each input, all WIDE
    layout: Layout

    def of(self, game: Position, body: np.ndarray, length: int) -> float:
        self.layout.describe(game, body, length)
        inputs = self.layout.inputs  # Each layer's outputs replace them.
        zero, total, row = lanes.wide(), lanes.wide(), 0
        for layer in range(len(SIZES) - 1):
            total = lanes.load(zero, self.weights, row * WIDE)
            for index in range(WIDE if layer else INPUTS):
                row += 1
                weights = lanes.load(zero, self.weights, row * WIDE)
                total = lanes.multiply_add(lanes.spread(zero, inputs, index), weights, total)
            lanes.store(lanes.where_above(total, zero, total, zero), inputs, 0)
            row += 1
        return lanes.add_up(total)  # The last layer's other units have no weights.


def weights_file(kind: str) -> Path:
    return Path(__file__).with_name(f"{kind}.safetensors")


def rows_of(tensors: Mapping[str, np.ndarray]) -> np.ndarray:
    layers = (np.vstack([tensors[f"{n}.bias"], tensors[f"{n}.weight"].T]) for n in range(len(SIZES) - 1))
    return np.concatenate([np.pad(layer, ((0, 0), (0, WIDE - layer.shape[1]))).ravel() for layer in layers])


@cache
def _stored(kind: str) -> np.ndarray | float:
    file = weights_file(kind)
    return rows_of(unpack(file.read_bytes(), file)[1]) if file.exists() else 0


def new_value(board: Board, near: Surroundings, kind: str) -> Value:
    """With the network of that kind of board. One that has none gives 0."""
    weights = scratch(sum(1 + count for count in SIZES[:-1]) * WIDE, np.float32)
    weights[:] = _stored(kind)
    return Value(weights, new_layout(board, near))

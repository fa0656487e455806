"""The forward pass of a network, a block of units at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from snakelab.agents.lanes import (
    WIDE,
    Lanes,
    constant,
    load,
    multiply_add,
    narrow,
    spread,
    store,
    where_above,
    wide,
    width,
)
from snakelab.game.position import Position
from snakelab.jit import compiled, inlined, record_dtype

UNROLL = 3
BIAS_ROW, THRESHOLD_ROW, FIRST_WEIGHT_ROW = range(3)


class Activation(IntEnum):
    LINEAR = 0
    RELU = 1
    TANH = 2
    THRESHOLD = 3


class Block:
    """Adjacent units of one layer. Its table has a row of biases, one of thresholds, and one for each input."""

    width: int  # NARROW or WIDE
    table: int  # where its rows start in `Dense.tables`
    source: int  # where its inputs start in the values
    senses: int  # 1 in the first layer, whose inputs start at the row that is being judged
    inputs: int  # rounded up to UNROLL, with weights of zero
    target: int  # where its outputs go in the values
    activation: int


BLOCK = record_dtype(Block)


@compiled
class Dense(NamedTuple):
    blocks: np.ndarray  # [n] in the order of the layers
    tables: np.ndarray
    places: np.ndarray  # [gene] its place in the tables
    outputs: int  # where the last layer's outputs start in the values

    def adopt(self, genes: np.ndarray) -> None:
        for gene in range(len(genes)):
            self.tables[self.places[gene]] = genes[gene]

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        for index in range(len(self.blocks)):
            block = self.blocks[index]
            if block.width == WIDE:
                _fire(wide(), block, self.tables, values, row)
            else:
                _fire(narrow(), block, self.tables, values, row)
        return self.outputs


@inlined
def _fire(zero: Lanes, block: Block, tables: np.ndarray, values: np.ndarray, row: int) -> None:
    lanes = width(zero)
    source, at = block.source + block.senses * row, block.table + FIRST_WEIGHT_ROW * lanes
    end = source + block.inputs
    # Three sums, because each addition would otherwise wait for the one before.
    a, b, c = load(zero, tables, block.table + BIAS_ROW * lanes), zero, zero
    while source < end:
        a = multiply_add(spread(zero, values, source), load(zero, tables, at), a)
        b = multiply_add(spread(zero, values, source + 1), load(zero, tables, at + lanes), b)
        c = multiply_add(spread(zero, values, source + 2), load(zero, tables, at + 2 * lanes), c)
        source += UNROLL
        at += UNROLL * lanes
    total = a + b + c
    if block.activation == Activation.TANH.value:
        total = _tanh(total)
    elif block.activation != Activation.LINEAR.value:  # A ReLU's thresholds are zero.
        total = where_above(total, load(zero, tables, block.table + THRESHOLD_ROW * lanes), total, zero)
    store(total, values, block.target)


@inlined
def _tanh(x: Lanes) -> Lanes:
    """Lambert's continued fraction for tanh(x / 4), then the doubling formula twice. Good to 3e-7."""
    one, high, low = constant(x, 1), constant(x, 9), constant(x, -9)
    x = where_above(x, high, high, where_above(x, low, x, low)) * constant(x, 0.25)
    square = x * x
    above = ((square + constant(x, 378)) * square + constant(x, 17325)) * square + constant(x, 135135)
    below = ((square * constant(x, 28) + constant(x, 3150)) * square + constant(x, 62370)) * square
    t = x * above / (below + constant(x, 135135))
    t = (t + t) / (t * t + one)
    return (t + t) / (t * t + one)

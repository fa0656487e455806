"""The forward pass of a network, a block of units at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from snakelab.game import Position
from snakelab.jit import compiled, inlined, lanes, record_dtype
from snakelab.jit.lanes import WIDE, Lanes, constant, load, multiply_add, spread, store, where_above, width

UNROLL = 3
BIAS_ROW, THRESHOLD_ROW, FIRST_WEIGHT_ROW = range(3)


class Activation(IntEnum):
    LINEAR = 0
    RELU = 1
    TANH = 2
    THRESHOLD = 3


class Sparsity(IntEnum):
    """The blocks of a wide layer skip the inputs that are zero, which after a ReLU is most of them."""

    DENSE = 0
    LISTS = 1  # the layer's first block, which lists the inputs that aren't zero
    FOLLOWS = 2


class Block:
    """Adjacent units of one layer. Its table has a row of biases, one of thresholds, and one for each input."""

    width: int  # NARROW or WIDE
    table: int  # where its rows start in `Dense.tables`
    source: int  # where its inputs start: in the activations, or for the first layer in the inputs
    first: int  # 1 in the first layer
    inputs: int  # rounded up to UNROLL, with weights of zero
    target: int  # where its outputs go: in the activations, or from the last layer in the outputs
    last: int  # 1 in the last layer
    activation: int
    sparsity: int


BLOCK = record_dtype(Block)


@compiled
class Dense(NamedTuple):
    blocks: np.ndarray  # [n] in the order of the layers
    tables: np.ndarray
    activations: np.ndarray  # of the hidden layers
    nonzero: np.ndarray  # [n] see Sparsity

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        count = 0
        for index in range(len(self.blocks)):
            block = self.blocks[index]
            values, target, start = self.activations, self.activations, block.source
            if block.first:
                values = inputs
            if block.last:
                target = outputs
            if block.width != WIDE:
                store(
                    _forward(lanes.narrow(), block, self.tables, values, start, None, block.inputs),
                    target,
                    block.target,
                )
            elif block.sparsity == Sparsity.DENSE.value:
                store(
                    _forward(lanes.wide(), block, self.tables, values, start, None, block.inputs), target, block.target
                )
            else:
                if block.sparsity == Sparsity.LISTS.value:
                    count = _list_nonzero(values, start, block.inputs, self.nonzero)
                store(
                    _forward(lanes.wide(), block, self.tables, values, start, self.nonzero, count), target, block.target
                )


@inlined
def _list_nonzero(values: np.ndarray, source: int, inputs: int, nonzero: np.ndarray) -> int:
    """List the inputs that aren't zero, and return how many there are.

    The sums take UNROLL at a time, so the list is padded with a spare input whose weights are all zero.
    """
    count = 0
    for index in range(inputs):
        nonzero[count] = index
        count += values[source + index] != 0
    for spare in range(UNROLL):
        nonzero[count + spare] = inputs - 1
    return count


@inlined
def _term(
    total: Lanes, tables: np.ndarray, rows: int, values: np.ndarray, source: int, nonzero: np.ndarray | None, n: int
) -> Lanes:
    index = n if nonzero is None else nonzero[n]
    return multiply_add(spread(total, values, source + index), load(total, tables, rows + index * width(total)), total)


@inlined
def _forward(
    zero: Lanes,
    block: Block,
    tables: np.ndarray,
    values: np.ndarray,
    source: int,
    nonzero: np.ndarray | None,
    count: int,
) -> Lanes:
    units = width(zero)
    rows = block.table + FIRST_WEIGHT_ROW * units
    # Three sums, because each addition would otherwise wait for the one before.
    a, b, c = load(zero, tables, block.table + BIAS_ROW * units), zero, zero
    n = 0
    while n < count:
        a = _term(a, tables, rows, values, source, nonzero, n)
        b = _term(b, tables, rows, values, source, nonzero, n + 1)
        c = _term(c, tables, rows, values, source, nonzero, n + 2)
        n += UNROLL
    total = a + b + c
    if block.activation == Activation.TANH.value:
        total = _tanh(total)
    elif block.activation != Activation.LINEAR.value:  # A ReLU's thresholds are zero.
        total = where_above(total, load(zero, tables, block.table + THRESHOLD_ROW * units), total, zero)
    return total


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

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


class Sparsity(IntEnum):
    """The blocks of a wide layer skip the inputs that are zero, which after a ReLU is most of them."""

    DENSE = 0
    LISTS = 1  # the layer's first block, which lists the other inputs
    FOLLOWS = 2


class Block:
    """Adjacent units of one layer. Its table has a row of biases, one of thresholds, and one for each input."""

    width: int  # NARROW or WIDE
    table: int  # where its rows start in `Dense.tables`
    source: int  # where its inputs start in the values
    senses: int  # 1 in the first layer, whose inputs start at the row that is being judged
    inputs: int  # rounded up to UNROLL, with weights of zero
    target: int  # where its outputs go in the values
    activation: int
    sparsity: int


BLOCK = record_dtype(Block)


@compiled
class Dense(NamedTuple):
    blocks: np.ndarray  # [n] in the order of the layers
    tables: np.ndarray
    places: np.ndarray  # [gene] its place in the tables
    live: np.ndarray  # [n] see Sparsity
    outputs: int  # where the last layer's outputs start in the values

    def adopt(self, genes: np.ndarray) -> None:
        for gene in range(len(genes)):
            self.tables[self.places[gene]] = genes[gene]

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        live = 0
        for index in range(len(self.blocks)):
            block = self.blocks[index]
            source = block.source + block.senses * row
            if block.width != WIDE:
                _fire(narrow(), block, self.tables, values, source, None, block.inputs)
            elif block.sparsity == Sparsity.DENSE.value:
                _fire(wide(), block, self.tables, values, source, None, block.inputs)
            else:
                if block.sparsity == Sparsity.LISTS.value:
                    live = _list_live(values, source, block.inputs, self.live)
                _fire(wide(), block, self.tables, values, source, self.live, live)
        return self.outputs


@inlined
def _list_live(values: np.ndarray, source: int, inputs: int, live: np.ndarray) -> int:
    """List the inputs that aren't zero, padded with the last, whose weights are. Returns how many."""
    count = 0
    for index in range(inputs):
        live[count] = index
        count += values[source + index] != 0
    for spare in range(UNROLL):
        live[count + spare] = inputs - 1
    return count


@inlined
def _term(
    total: Lanes, tables: np.ndarray, rows: int, values: np.ndarray, source: int, live: np.ndarray | None, n: int
) -> Lanes:
    index = n if live is None else live[n]
    return multiply_add(spread(total, values, source + index), load(total, tables, rows + index * width(total)), total)


@inlined
def _fire(
    zero: Lanes, block: Block, tables: np.ndarray, values: np.ndarray, source: int, live: np.ndarray | None, count: int
) -> None:
    lanes = width(zero)
    rows = block.table + FIRST_WEIGHT_ROW * lanes
    # Three sums, because each addition would otherwise wait for the one before.
    a, b, c = load(zero, tables, block.table + BIAS_ROW * lanes), zero, zero
    n = 0
    while n < count:
        a = _term(a, tables, rows, values, source, live, n)
        b = _term(b, tables, rows, values, source, live, n + 1)
        c = _term(c, tables, rows, values, source, live, n + 2)
        n += UNROLL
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

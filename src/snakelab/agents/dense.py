"""The forward pass of a network, sixteen units at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from snakelab.agents.lanes import LANES, Lanes, constant, load, multiply_add, spread, store, where_above
from snakelab.game.position import Position
from snakelab.jit import compiled, inlined, record_dtype

UNROLL = 4
BIAS_ROW, THRESHOLD_ROW, FIRST_WEIGHT_ROW = range(3)


class Activation(IntEnum):
    LINEAR = 0
    RELU = 1
    TANH = 2
    THRESHOLD = 3


class Block:
    """Up to LANES units of one layer. Its table has a row of biases, one of thresholds, and one for each input."""

    table: int  # where its rows start in `Dense.tables`
    source: int  # where its inputs start in the values; the first layer's are the sense's
    inputs: int  # rounded up to UNROLL, with weights of zero
    target: int  # where its outputs go in the values
    activation: int


BLOCK = record_dtype(Block)


@compiled
class Dense(NamedTuple):
    blocks: np.ndarray  # [n] in the order of the layers
    tables: np.ndarray  # [rows × LANES]
    places: np.ndarray  # [gene] its place in the tables
    first_layer: int  # how many blocks read the sense
    outputs: int  # where the last layer's outputs start in the values

    def adopt(self, genes: np.ndarray) -> None:
        for gene in range(len(genes)):
            self.tables[self.places[gene]] = genes[gene]

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        tables = self.tables
        for index in range(len(self.blocks)):
            block = self.blocks[index]
            source = row if index < self.first_layer else block.source
            at = block.table + FIRST_WEIGHT_ROW * LANES
            # Four sums, because each addition would otherwise wait for the one before.
            a = load(tables, block.table + BIAS_ROW * LANES)
            b = c = d = constant(0)
            end = source + block.inputs
            while source < end:
                a = multiply_add(spread(values, source), load(tables, at), a)
                b = multiply_add(spread(values, source + 1), load(tables, at + LANES), b)
                c = multiply_add(spread(values, source + 2), load(tables, at + 2 * LANES), c)
                d = multiply_add(spread(values, source + 3), load(tables, at + 3 * LANES), d)
                source += UNROLL
                at += UNROLL * LANES
            total = (a + b) + (c + d)
            if block.activation == Activation.TANH.value:
                total = _tanh(total)
            elif block.activation != Activation.LINEAR.value:  # A ReLU's thresholds are zero.
                total = where_above(total, load(tables, block.table + THRESHOLD_ROW * LANES), total, constant(0))
            store(values, block.target, total)
        return self.outputs


@inlined
def _tanh(x: Lanes) -> Lanes:
    """Lambert's continued fraction for tanh(x / 4), then the doubling formula twice. Good to 3e-7."""
    x = where_above(x, constant(9), constant(9), x)
    x = where_above(x, constant(-9), x, constant(-9)) * constant(0.25)
    square = x * x
    above = multiply_add(multiply_add(square + constant(378), square, constant(17325)), square, constant(135135))
    below = multiply_add(multiply_add(square, constant(28), constant(3150)), square, constant(62370))
    t = x * above / multiply_add(below, square, constant(135135))
    t = (t + t) / multiply_add(t, t, constant(1))
    return (t + t) / multiply_add(t, t, constant(1))

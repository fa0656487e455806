"""A network: dense layers, with all their numbers in one flat vector of genes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.agents.dense import BIAS_ROW, BLOCK, FIRST_WEIGHT_ROW, THRESHOLD_ROW, UNROLL, Activation, Dense, Sparsity
from snakelab.agents.lanes import NARROW, WIDE
from snakelab.agents.player import Needs
from snakelab.errors import InputError
from snakelab.jit import scratch
from snakelab.settings import Settings

MAX_GENES = 10_000_000
_LARGEST_WEIGHT = float(np.finfo(np.float32).max)

ActivationName = Literal["linear", "relu", "tanh", "threshold"]
GeneOrder = Literal["by-output", "by-input"]


def require_finite(genes: np.ndarray) -> None:
    if not -_LARGEST_WEIGHT <= genes.min() <= genes.max() <= _LARGEST_WEIGHT:
        fault = "NaN" if np.isnan(genes).any() else "infinite, or too large for 32 bits"
        raise InputError(f"Some weights are {fault}.")


class Layer(Settings):
    """A `threshold` unit passes its sum on only if the sum exceeds its own threshold."""

    units: int = Field(ge=1, le=MAX_GENES)
    activation: ActivationName = "linear"
    bias: bool = True


class Layout(Settings):
    """The shape of a network. Its genes are, layer by layer, the weights, the biases and the thresholds."""

    inputs: int = Field(ge=1, le=MAX_GENES)
    layers: tuple[Layer, ...] = Field(min_length=1, max_length=64)
    gene_order: GeneOrder = "by-output"

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.genes > MAX_GENES:
            raise InputError(f"A {self} network has {self.genes:,} weights, past the limit of {MAX_GENES:,}.")
        return self

    @property
    def sizes(self) -> list[int]:
        return [self.inputs, *(layer.units for layer in self.layers)]

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each tensor, in the order of the genes. Weights are outputs × inputs."""
        shapes: dict[str, tuple[int, ...]] = {}
        for index, (inputs, layer) in enumerate(zip(self.sizes, self.layers, strict=False)):
            shapes[f"{index}.weight"] = (layer.units, inputs)
            if layer.bias:
                shapes[f"{index}.bias"] = (layer.units,)
            if layer.activation == "threshold":
                shapes[f"{index}.threshold"] = (layer.units,)
        return shapes

    @property
    def genes(self) -> int:
        return sum(math.prod(shape) for shape in self.shapes.values())

    def split(self, genes: np.ndarray) -> dict[str, np.ndarray]:
        """The tensors, as views of the vector."""
        tensors, start = {}, 0
        for name, shape in self.shapes.items():
            part = genes[start : start + math.prod(shape)]
            tensors[name] = part.reshape(shape, order="C" if self.gene_order == "by-output" else "F")
            start += len(part)
        return tensors

    def join(self, tensors: Mapping[str, np.ndarray]) -> np.ndarray:
        if {name: tensor.shape for name, tensor in tensors.items()} != self.shapes:
            raise InputError(f"The weights don't fit a {self} network.")
        genes = np.empty(self.genes)
        for name, part in self.split(genes).items():
            part[...] = tensors[name]
        return genes

    def check(self, genes: np.ndarray) -> None:
        """Refuse one vector of genes, or rows of them, that this network can't use."""
        if genes.shape[-1] != self.genes:
            raise InputError(f"A {self} network has {self.genes:,} weights, not {genes.shape[-1]:,}.")
        require_finite(genes)

    def describe(self) -> str:
        """Everything about it that bears on how it plays."""
        kinds = (layer.activation + " without bias" * (not layer.bias) for layer in self.layers)
        return f"{self} ({', '.join(kinds)})"

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))


@dataclass(frozen=True, eq=False)
class Network:
    layout: Layout
    genes: np.ndarray

    def __post_init__(self) -> None:
        self.layout.check(self.genes)

    def with_genes(self, genes: np.ndarray) -> Self:
        return replace(self, genes=np.array(genes, np.float64))

    @property
    def outputs(self) -> int:
        return self.layout.layers[-1].units

    def activations(self, dense: Any, values: np.ndarray) -> list[np.ndarray]:
        """Each layer's outputs, from the values that its judge has just filled."""
        starts = [*np.unique(dense.blocks["source"])[1:], dense.outputs]
        return [
            values[start : start + layer.units].copy() for start, layer in zip(starts, self.layout.layers, strict=True)
        ]

    def build(self, needs: Needs) -> tuple[Dense, int]:
        if self.layout.inputs != needs.inputs:
            name = needs.sense.name if needs.sense else ""
            raise InputError(
                f"Its network takes {self.layout.inputs} inputs, and the sense '{name}' gives {needs.inputs}."
            )
        if self.outputs != needs.outputs:
            raise InputError(f"Its network has {self.outputs} outputs, and {needs.outputs} are needed.")
        dense, values = _plan(self.layout, needs.observed)
        return dense._replace(
            tables=scratch(len(dense.tables), np.float32), live=scratch(values + UNROLL, np.int32)
        ), values


def _round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


@lru_cache(maxsize=16)
def _plan(layout: Layout, observed: int) -> tuple[Dense, int]:
    """Cut the layers into blocks, and find each gene's place in their tables."""
    places = np.empty(layout.genes, np.uint32)
    tensors = layout.split(places)
    blocks = []
    table, source, target = 0, 0, _round_up(observed + UNROLL, NARROW)
    for index, (inputs, layer) in enumerate(zip(layout.sizes, layout.layers, strict=False)):
        sparse = layer.units > WIDE
        padded, activation = _round_up(inputs + sparse, UNROLL), Activation[layer.activation.upper()]
        for first in range(0, layer.units, WIDE):
            units = min(layer.units - first, WIDE)
            width, columns = _round_up(units, NARROW), table + np.arange(units)
            sparsity = Sparsity.DENSE if not sparse else Sparsity.FOLLOWS if first else Sparsity.LISTS
            blocks.append((width, table, source, index == 0, padded, target + first, activation, sparsity))
            rows: dict[str, np.ndarray | int] = {
                "weight": FIRST_WEIGHT_ROW + np.arange(inputs),
                "bias": BIAS_ROW,
                "threshold": THRESHOLD_ROW,
            }
            for part, row in rows.items():
                if f"{index}.{part}" in tensors:
                    tensors[f"{index}.{part}"][first : first + units] = np.add.outer(columns, row * width)
            table += (FIRST_WEIGHT_ROW + padded) * width
        source, target = target, target + _round_up(layer.units + UNROLL, NARROW)
    return Dense(np.array(blocks, BLOCK), np.empty(table, np.float32), places, np.empty(0), source), target

"""A network: dense layers, with all their numbers in one flat vector of genes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.agents.decider import Decider, Diagram, Task
from snakelab.agents.dense import BIAS_ROW, BLOCK, FIRST_WEIGHT_ROW, THRESHOLD_ROW, UNROLL, Activation, Dense, Sparsity
from snakelab.agents.player import Parameters
from snakelab.errors import InputError
from snakelab.jit import read_only, scratch
from snakelab.jit.lanes import NARROW, WIDE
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


class Tensors(Settings):
    """A network's named tensors, which lie one after another in its genes."""

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.genes > MAX_GENES:
            raise InputError(f"A {self} network has {self.genes:,} weights, past the limit of {MAX_GENES:,}.")
        return self

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        raise NotImplementedError

    @property
    def heads(self) -> tuple[str, ...]:
        """The names of the weights that give its outputs."""
        raise NotImplementedError

    @property
    def _order(self) -> Literal["C", "F"]:
        return "C"

    @property
    def genes(self) -> int:
        return sum(math.prod(shape) for shape in self.shapes.values())

    def split(self, genes: np.ndarray) -> dict[str, np.ndarray]:
        """The tensors, as views of the vector."""
        tensors, start = {}, 0
        for name, shape in self.shapes.items():
            part = genes[start : start + math.prod(shape)]
            tensors[name] = part.reshape(shape, order=self._order)
            start += len(part)
        return tensors

    def join(self, tensors: Mapping[str, np.ndarray]) -> np.ndarray:
        if {name: tensor.shape for name, tensor in tensors.items()} != self.shapes:
            raise InputError(f"The weights don't fit a {self} network.")
        genes = np.empty(self.genes)
        for name, part in self.split(genes).items():
            part[...] = tensors[name]
        return genes

    def part_of(self, tensors: Mapping[str, np.ndarray]) -> np.ndarray:
        """Its genes, from the tensors of a network that may have a value besides."""
        return self.join({name: tensors[name][: shape[0]] for name, shape in self.shapes.items()})

    def check(self, genes: np.ndarray) -> None:
        """Refuse one vector of genes, or rows of them, that this network can't use."""
        if genes.shape[-1] != self.genes:
            raise InputError(f"A {self} network has {self.genes:,} weights, not {genes.shape[-1]:,}.")
        require_finite(genes)


class Layout(Tensors):
    """The shape of a network. Its genes are, layer by layer, the weights, the biases and the thresholds."""

    inputs: int = Field(ge=1, le=MAX_GENES)
    layers: tuple[Layer, ...] = Field(min_length=1, max_length=64)
    gene_order: GeneOrder = "by-output"
    per_move: bool = False  # it is run once for each move, and gives that move's score
    value: bool = False  # its last unit estimates the rewards to come, and scores no move

    @property
    def sizes(self) -> list[int]:
        return [self.inputs, *(layer.units for layer in self.layers)]

    @property
    def outputs(self) -> int:
        """How many moves it scores at once."""
        return self.layers[-1].units - self.value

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
    def heads(self) -> tuple[str, ...]:
        return (f"{len(self.layers) - 1}.weight",)

    @property
    def _order(self) -> Literal["C", "F"]:
        return "C" if self.gene_order == "by-output" else "F"

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))


@dataclass(frozen=True, eq=False)
class Network(Decider):
    layout: Layout
    genes: np.ndarray = field()
    remembers = False

    def __post_init__(self) -> None:
        self.layout.check(self.genes)
        object.__setattr__(self, "genes", read_only(self.genes))  # All who load a built-in agent share it.

    def with_genes(self, genes: np.ndarray) -> Self:
        return replace(self, genes=np.array(genes, np.float64))

    @property
    def per_move(self) -> bool:  # type: ignore[override]
        return self.layout.per_move

    def describe(self) -> str:
        kinds = (layer.activation + " without bias" * (not layer.bias) for layer in self.layout.layers)
        sizes = "-".join(map(str, [*self.layout.sizes[:-1], self.layout.outputs]))  # A value plays no part.
        return f"the network {sizes} ({', '.join(kinds)})"

    def gene_places(self, like: "Network") -> np.ndarray:
        return like.layout.part_of(self.layout.split(np.arange(self.layout.genes))).astype(int)

    def store(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return self.layout.model_dump(mode="json"), self.layout.split(self.genes)

    def diagram(self) -> Diagram:
        *hidden, last = (tensor for name, tensor in self.layout.split(self.genes).items() if name.endswith("weight"))
        return Diagram([*hidden, last[: self.layout.outputs]])

    def activations(self, scorer: Dense, outputs: np.ndarray, move: int) -> list[np.ndarray]:
        starts = zip(np.unique(scorer.blocks["source"]), self.layout.layers[:-1], strict=False)
        return [
            *(scorer.activations[at : at + layer.units].copy() for at, layer in starts),
            outputs[: self.layout.outputs].copy(),
        ]

    def build(self, task: Task) -> tuple[Dense, Parameters]:
        layout, name = self.layout, task.sense.name if task.sense else ""
        if layout.inputs != task.inputs:
            raise InputError(f"Its network takes {layout.inputs} inputs, and the sense '{name}' gives {task.inputs}.")
        if layout.outputs != task.outputs:
            raise InputError(f"Its network has {layout.outputs} outputs, and {task.outputs} are needed.")
        blocks, places, size, activations = _cut_into_blocks(layout)
        tables, nonzero = scratch(size, np.float32), scratch(max(layout.sizes) + 2 * UNROLL, np.int32)
        return Dense(blocks, tables, scratch(activations, np.float32), nonzero), Parameters(tables, places)


def restore(settings: Any, tensors: Mapping[str, np.ndarray]) -> Network:
    layout = Layout.parse(settings, prefix="network")
    return Network(layout, layout.join(tensors))


def _round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


@lru_cache(maxsize=16)
def _cut_into_blocks(layout: Layout) -> tuple[np.ndarray, np.ndarray, int, int]:
    """The blocks, each gene's place in their tables, and the lengths of the tables and of the activations."""
    places = np.empty(layout.genes, np.uint32)
    tensors = layout.split(places)
    blocks = []
    table, source, target = 0, 0, 0
    for index, (inputs, layer) in enumerate(zip(layout.sizes, layout.layers, strict=False)):
        sparse, last = layer.units > WIDE, index == len(layout.layers) - 1
        padded, activation = _round_up(inputs + sparse, UNROLL), Activation[layer.activation.upper()]
        for first in range(0, layer.units, WIDE):
            units = min(layer.units - first, WIDE)
            width, columns = _round_up(units, NARROW), table + np.arange(units)
            sparsity = Sparsity.DENSE if not sparse else Sparsity.FOLLOWS if first else Sparsity.LISTS
            at = first if last else target + first
            blocks.append((width, table, source, index == 0, padded, at, last, activation, sparsity))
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
    return np.array(blocks, BLOCK), places, table, target

"""A network that puts every move through the same weights, so that it plays boards of any size and dimension.

Each layer after the first also hears the mean of the one before over all moves, as in Deep Sets (Zaheer et al., 2017).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from snakelab.agents.decider import Decider, Diagram, Task
from snakelab.agents.network import MAX_GENES, Tensors
from snakelab.agents.player import Parameters
from snakelab.errors import InputError
from snakelab.game import Position
from snakelab.jit import compiled, inlined, lanes, read_only, record_dtype, scratch
from snakelab.jit.lanes import WIDE, constant, load, multiply_add, spread, store, where_above


class SharedLayout(Tensors):
    """The hidden layers are ReLUs. The value comes from the last one's mean, through one more layer of its size."""

    inputs: int = Field(ge=1, le=MAX_GENES)  # for one move
    hidden: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field(min_length=1, max_length=32)

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        shapes: dict[str, tuple[int, ...]] = {}
        for index, (inputs, units) in enumerate(zip((self.inputs, *self.hidden), self.hidden, strict=False)):
            shapes |= {f"{index}.weight": (units, inputs), f"{index}.bias": (units,)}
            if index:
                shapes[f"{index}.pooled"] = (units, inputs)
        last = self.hidden[-1]
        critic = {"critic.pooled": (last, last), "critic.bias": (last,), "value.weight": (1, last), "value.bias": (1,)}
        return shapes | {"score.weight": (1, last)} | critic

    @property
    def heads(self) -> tuple[str, ...]:
        return "score.weight", "value.weight"

    def __str__(self) -> str:
        return "-".join(map(str, (self.inputs, *self.hidden, 1)))


class Stage:
    """Where a hidden layer is. Its tables have a row for each input, and are padded with zeros to `width` columns."""

    inputs: int
    width: int
    bias: int  # this and the next two are places in `Shared.tables`
    pooled: int
    weight: int


STAGE = record_dtype(Stage)


@compiled
class Shared(NamedTuple):
    stages: np.ndarray  # [layer] and then the critic's, whose `weight` is the score's, the value's and the value's bias
    tables: np.ndarray
    activations: np.ndarray  # [layer, move × the layer's width]
    mean: np.ndarray  # of the latest layer, over the moves
    common: np.ndarray  # the part of a layer's sums that is the same for every move
    moves: int

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Write each move's score, and then the value."""
        layers, zero = len(self.stages) - 1, lanes.wide()
        values, stride = inputs, self.stages[0].inputs
        for layer in range(layers):
            stage, units = self.stages[layer], self.activations[layer]
            self.pool(stage, stage.inputs if layer else 0)
            for block in range(0, stage.width, WIDE):
                total = zero
                for move in range(0, self.moves, 2):
                    total = total + self.forward_pair(stage, block, values[move * stride :], stride, units, move)
                store(total * constant(zero, np.float32(1 / self.moves)), self.mean, block)
            values, stride = units, stage.width

        critic = self.stages[layers]
        for move in range(self.moves):
            outputs[move] = _rectified_dot(values[move * stride :], self.tables[critic.weight :], stride)
        self.pool(critic, critic.inputs)
        value = _rectified_dot(self.common, self.tables[critic.weight + stride :], stride)
        outputs[self.moves] = value + self.tables[critic.weight + 2 * stride]

    def pool(self, stage: Stage, inputs: int) -> None:
        zero, width = lanes.wide(), stage.width
        for block in range(0, width, WIDE):
            even, odd = load(zero, self.tables, stage.bias + block), zero
            for index in range(0, inputs, 2):
                row = stage.pooled + index * width + block
                even = multiply_add(spread(zero, self.mean, index), load(zero, self.tables, row), even)
                odd = multiply_add(spread(zero, self.mean, index + 1), load(zero, self.tables, row + width), odd)
            store(even + odd, self.common, block)

    def forward_pair(
        self, stage: Stage, block: int, values: np.ndarray, stride: int, units: np.ndarray, move: int
    ) -> lanes.Lanes:
        """Work out a block of units for two moves, and return their sum.

        Two moves share each load of weights, and with two sums for each, no addition waits for the one before.
        """
        zero, width = lanes.wide(), stage.width
        a = b = load(zero, self.common, block)
        odd_a = odd_b = zero
        for index in range(0, stage.inputs, 2):
            row = stage.weight + index * width + block
            even, odd = load(zero, self.tables, row), load(zero, self.tables, row + width)
            a = multiply_add(spread(zero, values, index), even, a)
            b = multiply_add(spread(zero, values, stride + index), even, b)
            odd_a = multiply_add(spread(zero, values, index + 1), odd, odd_a)
            odd_b = multiply_add(spread(zero, values, stride + index + 1), odd, odd_b)
        a, b = _relu(a + odd_a), _relu(b + odd_b)
        store(a, units, move * width + block)
        store(b, units, (move + 1) * width + block)
        return a + b


@inlined
def _relu(sums: lanes.Lanes) -> lanes.Lanes:
    return where_above(sums, lanes.wide(), sums, lanes.wide())


@inlined
def _rectified_dot(values: np.ndarray, weights: np.ndarray, count: int) -> np.float32:
    total = lanes.wide()
    for block in range(0, count, WIDE):
        total = multiply_add(_relu(load(total, values, block)), load(total, weights, block), total)
    return lanes.add_up(total)


@dataclass(frozen=True, eq=False)
class SharedNetwork(Decider):
    layout: SharedLayout
    genes: np.ndarray = field()
    remembers = False
    reads_rows = True
    trust = 0.01  # Its value tells moves apart far better than a plain network's.

    def __post_init__(self) -> None:
        self.layout.check(self.genes)
        object.__setattr__(self, "genes", read_only(self.genes))  # All who load a built-in agent share it.

    def with_genes(self, genes: np.ndarray) -> Self:
        return replace(self, genes=np.array(genes, np.float64))

    def describe(self) -> str:
        return f"the network {self.layout} (shared across moves)"

    def store(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return self.layout.model_dump(mode="json"), self.layout.split(self.genes)

    def diagram(self) -> Diagram:
        """The path of one move."""
        tensors, layers = self.layout.split(self.genes), [*range(len(self.layout.hidden)), "score"]
        return Diagram([tensors[f"{layer}.weight"] for layer in layers])

    def activations(self, scorer: Shared, outputs: np.ndarray, move: int) -> list[np.ndarray]:
        layers = zip(scorer.activations, scorer.stages["width"], self.layout.hidden, strict=False)
        return [*(each[move * width :][:units].copy() for each, width, units in layers), outputs[[move]]]

    def build(self, task: Task) -> tuple[Shared, Parameters]:
        layout, moves = self.layout, task.board.actions
        if not (task.sense and task.sense.per_move) or (task.inputs, task.outputs) != (moves * layout.inputs, moves):
            raise InputError(f"Its network needs a sense with a row of {layout.inputs} inputs for each move.")
        stages, places, size = _lay_out(layout)
        widest, tables = int(stages["width"].max()), scratch(size, np.float32)
        activations = scratch((len(layout.hidden), moves * widest), np.float32)
        scorer = Shared(stages, tables, activations, scratch(widest, np.float32), scratch(widest, np.float32), moves)
        return scorer, Parameters(tables, places)


def restore(settings: Any, tensors: Mapping[str, np.ndarray]) -> SharedNetwork:
    layout = SharedLayout.parse(settings, prefix="shared")
    return SharedNetwork(layout, layout.join(tensors))


@lru_cache(maxsize=16)
def _lay_out(layout: SharedLayout) -> tuple[np.ndarray, np.ndarray, int]:
    """The stages, each gene's place in the tables, and the length of the tables."""
    places, size = np.empty(layout.genes, np.uint32), 0
    tensors = layout.split(places)

    def table(name: str, width: int) -> int:
        nonlocal size
        if name not in tensors:
            return 0
        start, tensor = size, tensors[name]
        columns = tensor.reshape(-1, 1) if name in layout.heads or tensor.ndim == 1 else tensor
        units, rows = columns.shape
        columns[...] = start + np.add.outer(np.arange(units), width * np.arange(rows))
        size += width * (rows + rows % 2 * (columns is tensor))  # Inputs are taken two at a time.
        return start

    stages, hidden = [], layout.hidden
    for index, (inputs, units) in enumerate(zip((layout.inputs, *hidden), (*hidden, hidden[-1]), strict=True)):
        name, width = str(index) if index < len(hidden) else "critic", -(-units // WIDE) * WIDE
        stages.append([inputs, width, *(table(f"{name}.{part}", width) for part in ("bias", "pooled", "weight"))])
    stages[-1][-1], *_ = [table(name, width) for name in ("score.weight", "value.weight", "value.bias")]
    return np.array([tuple(stage) for stage in stages], STAGE), places, size

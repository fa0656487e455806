"""A table with a row of move scores for each state of a sense."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.decider import Decider, Diagram, Task
from snakelab.agents.network import require_finite
from snakelab.agents.player import Parameters
from snakelab.errors import InputError
from snakelab.game import Position
from snakelab.jit import compiled, inlined, read_only, scratch
from snakelab.senses.sense import Sense


@inlined
def state_number(codes: np.ndarray, inputs: np.ndarray) -> int:
    state = 0
    for index in range(len(codes)):
        if inputs[index]:
            state += codes[index]
    return state


@compiled
class Lookup(NamedTuple):
    codes: np.ndarray
    rows: np.ndarray  # [state, output]

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        state = state_number(self.codes, inputs)
        for output in range(self.rows.shape[1]):
            outputs[output] = self.rows[state, output]


@dataclass(frozen=True, eq=False)
class Table(Decider):
    rows: np.ndarray  # [state, output]
    remembers = False

    def __post_init__(self) -> None:
        if self.rows.ndim != 2 or not self.rows.size:
            raise InputError("A table needs a row for each state and a column for each move.")
        require_finite(self.rows)
        object.__setattr__(self, "rows", read_only(self.rows))  # All who load a built-in agent share it.

    @classmethod
    def empty(cls, sense: Sense | None, outputs: int) -> "Table":
        if not (sense and sense.states):
            raise InputError("A table needs a sense with states that can be counted, which only 'danger' has.")
        return cls(np.zeros((sense.states, outputs)))

    @property
    def genes(self) -> np.ndarray:  # type: ignore[override]
        return self.rows.ravel()

    def with_genes(self, genes: np.ndarray) -> "Table":
        return Table(np.array(genes, np.float64).reshape(self.rows.shape))

    def describe(self) -> str:
        return "a table of {} × {}".format(*self.rows.shape)

    def store(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {}, {"table": self.rows}

    def diagram(self) -> Diagram:
        return Diagram(table=self.rows)

    def build(self, task: Task) -> tuple[Lookup, Parameters]:
        if (needed := Table.empty(task.sense, task.outputs).rows.shape) != self.rows.shape:
            raise InputError(f"Its table has the shape {self.rows.shape}, and {needed} is needed.")
        assert task.sense
        rows = scratch(self.rows.shape, np.float32)
        return Lookup(np.array(task.sense.codes), rows), Parameters(rows.ravel(), np.arange(rows.size, dtype=np.uint32))


def restore(settings: Any, tensors: Mapping[str, np.ndarray]) -> Table:
    return Table(tensors.get("table", np.empty(0)).astype(float))

"""A table with a row of move scores for each state of a sense."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from snakelab.agents.network import require_finite
from snakelab.agents.player import Needs
from snakelab.errors import InputError
from snakelab.game.position import Position
from snakelab.jit import compiled, inlined, scratch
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

    def adopt(self, genes: np.ndarray) -> None:
        for gene in range(len(genes)):
            self.rows[gene // self.rows.shape[1], gene % self.rows.shape[1]] = genes[gene]

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        state = state_number(self.codes, values)
        for output in range(self.rows.shape[1]):
            values[len(self.codes) + output] = self.rows[state, output]
        return len(self.codes)


@dataclass(frozen=True, eq=False)
class Table:
    rows: np.ndarray  # [state, output]

    def __post_init__(self) -> None:
        if self.rows.ndim != 2 or not self.rows.size:
            raise InputError("A table needs a row for each state and a column for each move.")
        require_finite(self.rows)

    @classmethod
    def empty(cls, sense: Sense | None, outputs: int) -> "Table":
        if not (sense and sense.states):
            raise InputError("A table needs a sense with states that can be counted, which only 'danger' has.")
        return cls(np.zeros((sense.states, outputs)))

    @property
    def genes(self) -> np.ndarray:
        return self.rows.ravel()

    @property
    def outputs(self) -> int:
        return self.rows.shape[1]

    def with_genes(self, genes: np.ndarray) -> "Table":
        return Table(np.array(genes, np.float64).reshape(self.rows.shape))

    def build(self, needs: Needs) -> tuple[Lookup, int]:
        if (needed := Table.empty(needs.sense, needs.outputs).rows.shape) != self.rows.shape:
            raise InputError(f"Its table has the shape {self.rows.shape}, and {needed} is needed.")
        assert needs.sense
        return Lookup(np.array(needs.sense.codes), scratch(self.rows.shape, np.float32)), needs.observed + needs.outputs

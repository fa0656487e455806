"""A table with a row of move scores for each state of a sense."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.decider import Decider, Diagram, Task
from snakelab.agents.network import require_finite
from snakelab.agents.player import Parameters
from snakelab.errors import InputError
from snakelab.game import Board, Position
from snakelab.jit import compiled, inlined, read_only, scratch
from snakelab.senses.catalogue import built_in_senses
from snakelab.senses.sense import Sense

MAX_INPUTS = 16  # of a user's sense: each one doubles the rows


def state_codes(sense: Sense | None, board: Board) -> np.ndarray:
    """What each input that is 1 adds to the number of the state. A user's inputs are its binary digits."""
    if not (sense and (sense.codes or sense.users)):
        names = ", ".join(f"'{name}'" for name, each in built_in_senses().items() if each.codes)
        raise InputError(
            f"A table needs a sense with states that can be counted: {names}, or your own with inputs of 0 or 1. "
            "The recipe dqn takes any sense."
        )
    (inputs,) = sense.shape(board, sense.fit(board))
    if inputs > MAX_INPUTS:
        raise InputError(
            f"A table takes up to {MAX_INPUTS} inputs, and the sense '{sense.name}' gives {inputs:,}. "
            "The recipe dqn takes any number."
        )
    return np.array(sense.codes) if sense.codes else 2 ** np.arange(inputs)[::-1]


def _rows_for(codes: np.ndarray) -> int:
    return 1 << int(codes.max()).bit_length()


@inlined
def state_number(codes: np.ndarray, inputs: np.ndarray) -> int:
    state = 0
    for index in range(len(codes)):
        if inputs[index]:
            if inputs[index] != 1:
                raise ValueError("a table needs every input to be 0 or 1")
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
    def empty(cls, codes: np.ndarray, outputs: int) -> "Table":
        return cls(np.zeros((_rows_for(codes), outputs)))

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
        codes = state_codes(task.sense, task.board)
        if (needed := (_rows_for(codes), task.outputs)) != self.rows.shape:
            raise InputError(f"Its table has the shape {self.rows.shape}, and {needed} is needed.")
        rows = scratch(self.rows.shape, np.float32)
        return Lookup(codes, rows), Parameters(rows.ravel(), np.arange(rows.size, dtype=np.uint32))


def restore(settings: Any, tensors: Mapping[str, np.ndarray]) -> Table:
    return Table(tensors.get("table", np.empty(0)).astype(float))

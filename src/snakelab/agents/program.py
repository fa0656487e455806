"""Deciders that are programs, with nothing to learn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from snakelab.agents.player import Judge, Needs
from snakelab.game.board import Board


@dataclass(frozen=True)
class Program:
    """Its judge reads the position and writes a score for each action at the start of the values."""

    new_judge: Callable[[Board], Judge]
    outputs = 0

    @property
    def genes(self) -> np.ndarray:
        return np.empty(0)

    def with_genes(self, genes: np.ndarray) -> "Program":
        return self

    def build(self, needs: Needs) -> tuple[Judge, int]:
        return self.new_judge(needs.board), needs.outputs

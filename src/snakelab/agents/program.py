"""Deciders that are programs, with nothing to learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.player import Judge, Needs
from snakelab.game.board import Board
from snakelab.game.match import Match
from snakelab.game.world import World


class Plan(NamedTuple):
    """What a solver means to do from one position."""

    route: list[int]  # the numbers of the cells that it will enter, up to the food
    cycle: np.ndarray  # [cell] the next on a cycle that will hold the body after that, or -1; empty if it has none
    caveat: str  # why it can't promise a win from here; empty if it can


@dataclass(frozen=True)
class Program:
    """Its judge reads the position and writes a score for each action at the start of the values."""

    new_judge: Callable[[Board], Judge]
    caveat: Callable[[World], str] | None = None  # for a program that promises to win: why it can't in a world
    plan: Callable[[Any, Match], Plan] | None = None  # read from its judge, which has just judged that position
    outputs = 0

    @property
    def genes(self) -> np.ndarray:
        return np.empty(0)

    def with_genes(self, genes: np.ndarray) -> "Program":
        return self

    def build(self, needs: Needs) -> tuple[Judge, int]:
        return self.new_judge(needs.board), needs.outputs

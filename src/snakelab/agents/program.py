"""Deciders that are programs, with nothing to learn, and the built-in agents made of them."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np

from snakelab import agents
from snakelab.agents.agent import Agent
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


@cache
def built_in_agents() -> dict[str, Agent]:
    modules = (import_module(f"{agents.__name__}.{found.name}") for found in pkgutil.iter_modules(agents.__path__))
    return {module.AGENT.name: module.AGENT for module in modules if hasattr(module, "AGENT")}

"""The originals' agents."""

from dataclasses import dataclass

import numpy as np

from snakelab.agents import Agent, Layout, Moves, Network, Population
from snakelab.game import Board, Rules, World


@dataclass(frozen=True)
class System:
    """Everything about an original's agents that its files leave unsaid."""

    name: str  # of its recipe and its rules
    shape: tuple[int, int]
    sense: str
    moves: Moves

    def population(self, name: str, layout: Layout, genes: np.ndarray) -> Population:
        layout.check(genes)
        world = World(Board(shape=self.shape), Rules(name=self.name))
        return Population(Agent(name, Network(layout, genes[0]), self.sense, self.moves, world), genes)

    def genes_as(self, population: Population, layout: Layout) -> np.ndarray:
        """The genes in the order of `layout`, if the original would play them as snakelab does."""
        model = self.population("", layout, np.zeros((1, layout.genes))).champion
        return population.genes_like(model, f"The '{self.name}' format")

"""What the originals' files hold: one or more networks of one shape."""

from dataclasses import dataclass, field, replace

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.moves import Moves
from snakelab.agents.network import Layout, Network
from snakelab.errors import InputError
from snakelab.game.board import Board
from snakelab.game.rules import Rules
from snakelab.game.world import World


@dataclass(frozen=True, eq=False)
class Population:
    champion: Agent  # All the others differ from it only in their genes.
    genes: np.ndarray  # [network, gene] best first, or newest first
    generations: list[int] = field(default_factory=list)  # of each network, if they are a history of champions
    generation: int = 0
    best_score: float = 0
    best_fitness: float = 0

    @classmethod
    def of(cls, agent: Agent) -> "Population":
        if not agent.decider.genes.size:
            raise InputError(f"{agent.name} is a program, not a network or a table.")
        return cls(agent, agent.decider.genes[None], generation=agent.origin.get("generations", 0))

    @property
    def layout(self) -> Layout:
        if not isinstance(self.champion.decider, Network):
            raise InputError(f"{self.champion.name} is a table, and a network is needed.")
        return self.champion.decider.layout

    def member(self, rank: int) -> Agent:
        if not 0 <= rank < len(self.genes):
            raise InputError(f"{self.champion.name} holds networks 0 to {len(self.genes) - 1}, not {rank}.")
        return replace(self.champion, decider=self.champion.decider.with_genes(self.genes[rank]))

    def genes_like(self, model: Agent, who: str) -> np.ndarray:
        """The genes in the order of `model`'s, which must be an agent of the same kind."""
        agent, own, wanted = self.champion, self.layout, Population.of(model).layout
        for what, found, needed in (
            ("sense", f"'{agent.sense}'", f"'{model.sense}'"),
            ("network", own.describe(), wanted.describe()),
            ("moves", f"({agent.moves})", f"({model.moves})"),
        ):
            if found != needed:
                raise InputError(f"{who} needs the {what} {needed}, and {agent.name} has {found}.")
        return self.genes[:, wanted.join(own.split(np.arange(own.genes))).astype(int)]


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

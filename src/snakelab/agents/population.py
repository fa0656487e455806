"""Agents that differ only in their genes, as a run or an original's file holds them."""

from dataclasses import dataclass, field
from numbers import Integral

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.network import Layout, Network
from snakelab.errors import InputError


@dataclass(frozen=True, eq=False)
class Population:
    champion: Agent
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
            found = self.champion.decider.describe()
            raise InputError(f"{self.champion.name} is {found}, and a plain network is needed.")
        return self.champion.decider.layout

    def member(self, rank: int) -> Agent:
        if not isinstance(rank, Integral) or not 0 <= rank < len(self.genes):
            raise InputError(f"{self.champion.name} holds networks 0 to {len(self.genes) - 1}, not {rank}.")
        return self.champion.with_genes(self.genes[rank])

    def genes_like(self, model: Agent, who: str) -> np.ndarray:
        """The genes in the order of `model`'s, which must be an agent of the same kind."""
        agent = self.champion
        for found, needed in (
            (f"the sense '{agent.sense}'", f"the sense '{model.sense}'"),
            (agent.decider.describe(), model.decider.describe()),
            (f"the moves ({agent.moves})", f"the moves ({model.moves})"),
        ):
            if found != needed:
                raise InputError(f"{who} needs {needed}, and {agent.name} has {found}.")
        return self.genes[:, agent.decider.gene_places(model.decider)]

"""The settings that the genetic trainer and CMA-ES have in common."""

from typing import ClassVar, Self

from pydantic import Field, model_validator

from snakelab.agents.agent import Agent
from snakelab.agents.moves import Moves
from snakelab.errors import InputError
from snakelab.settings import Settings
from snakelab.training.networks import NetworkSettings, blank_network
from snakelab.training.trainer import Recipe

MAX_POPULATION_GENES = 250_000_000
MAX_GAMES_PER_GENERATION = 50_000_000


class EvolutionSettings(Settings):
    kind: str
    population: int = Field(1000, ge=2, le=10**6, description="Networks in each generation.")
    games: int = Field(8, ge=1, le=10**4, description="Games that each network plays in a generation.")
    fitness: str = Field("score", description="score, score-squared, score-and-speed, fill, or the name of your own.")

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.population * self.games > MAX_GAMES_PER_GENERATION:
            raise InputError(f"population × games is past the limit of {MAX_GAMES_PER_GENERATION:,}.")
        return self


class EvolutionRecipe(Recipe):
    unit: ClassVar[str] = "generations"

    network: NetworkSettings = Field(default_factory=NetworkSettings)
    moves: Moves = Field(default_factory=Moves)
    trainer: EvolutionSettings

    def blank_agent(self) -> Agent:
        network = blank_network(self.network, self.sense, self.moves, self.board)
        if network.layout.genes * self.trainer.population > MAX_POPULATION_GENES:
            raise InputError(
                f"{self.trainer.population:,} networks of {network.layout.genes:,} genes are past the limit of "
                f"{MAX_POPULATION_GENES:,} genes in a population."
            )
        return Agent(self.name, network, self.sense, self.moves, self.world)

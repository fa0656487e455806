"""The settings of the genetic trainer."""

from typing import Literal, Self

from pydantic import Field, model_validator

from snakelab.errors import InputError
from snakelab.training.evolution.trainer import EvolutionSettings


class GeneticSettings(EvolutionSettings):
    kind: Literal["genetic"] = "genetic"
    same_games: bool = Field(False, description="All networks of a generation get the same starts and foods.")
    init: Literal["fan-in", "uniform", "thousandths"] = Field(
        "fan-in",
        description="First genes: weights in ±√(2 / fan-in) and the rest 0; all in ±1; or that in steps of 0.001.",
    )
    elite: float = Field(0.05, ge=0, le=0.99, description="The best share, which passes on unchanged.")
    selection: Literal["tournament", "truncation", "roulette"] = Field(
        "tournament",
        description="A parent is the best of a few; any of the best share; or drawn in proportion to fitness.",
    )
    tournament_size: int = Field(5, ge=1, le=100, description="Networks in a tournament.")
    parents: float = Field(
        0.1, ge=0, le=1, description="The best share, from which truncation draws two different parents."
    )
    crossover: Literal["one-point", "two-point", "uniform", "blend", "none"] = Field(
        "one-point", description="Cut the genes once or twice; toss a coin for each; take the mean; or copy one parent."
    )
    twins: bool = Field(False, description="A pair has two children, each with the genes that the other didn't get.")
    mutation: Literal["gaussian", "uniform", "scale"] = Field(
        "gaussian", description="A gene gains N(0, size²); gains a value in ±size; or is multiplied by one."
    )
    mutation_size: float = Field(0.3, ge=0, le=100, description="See mutation.")
    mutation_decay: float = Field(
        1, ge=0.001, le=1, description="The factor by which the size has shrunk at the end of the budget."
    )
    mutation_chance: float = Field(1, ge=0, le=1, description="The chance that a child mutates at all.")
    mutation_rate: float = Field(0.05, ge=0, le=1, description="The chance for each gene of such a child.")
    mutation_genes: int = Field(0, ge=0, le=10**4, description="Further random genes of such a child that mutate.")
    restart_after: int = Field(
        0, ge=0, le=10**9, description="Generations after which a stuck population starts over. 0: never."
    )
    restart_below: float = Field(
        2, ge=0, le=10**7, description="It is stuck while its elite's mean score stays below this."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.twins and self.crossover in ("blend", "none"):
            raise InputError(f"Twins share out their parents' genes, which crossover '{self.crossover}' doesn't do.")
        if self.restart_after and not self.elite_count:
            raise InputError("restart_after judges a population by its elite, so elite must be above 0.")
        return self

    @property
    def elite_count(self) -> int:
        return min(max(round(self.elite * self.population), self.elite > 0), self.population - 1)

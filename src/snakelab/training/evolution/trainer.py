"""What the genetic trainer and CMA-ES have in common."""

from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.agents import Agent
from snakelab.arena.loop import Outcomes
from snakelab.errors import InputError
from snakelab.settings import Settings
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkRecipe
from snakelab.training.trainer import Fraction, Round, Trainer, game_metrics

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


class EvolutionRecipe(NetworkRecipe):
    unit: ClassVar[str] = "generations"

    trainer: EvolutionSettings

    def blank_agent(self) -> Agent:
        agent = self.blank_network(per_move=True)
        if (genes := agent.decider.genes.size) * self.trainer.population > MAX_POPULATION_GENES:
            raise InputError(
                f"{self.trainer.population:,} networks of {genes:,} genes are past the limit of "
                f"{MAX_POPULATION_GENES:,} genes in a population."
            )
        return agent


class Tally(Settings):
    """A trainer's state, apart from its arrays."""

    generations: int = 0
    episodes: int = 0
    steps: int = 0


class EvolutionTrainer(Trainer):
    _tally: Tally

    @property
    def spent(self) -> dict[str, int]:  # type: ignore[override]
        return self._tally.model_dump(include=set(Tally.model_fields))

    def generation(self, fraction: float, live: Live) -> Round:
        raise NotImplementedError

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        notices = []
        for _ in range(count):
            live.rest()
            latest = self.generation(fraction(self.spent), live)
            notices.append(latest.notice)
            if count > 1 and fraction(self.spent) >= 1:
                break
        return latest._replace(notice=" ".join(filter(None, notices)))


def fitness_metrics(outcomes: Outcomes, fitness: np.ndarray) -> dict[str, Any]:
    own = {"mean_fitness": float(fitness.mean()), "max_fitness": float(fitness.max())}
    return game_metrics(outcomes.scores, outcomes.endings) | own

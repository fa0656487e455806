"""CMA-ES (Hansen, 2016), and its separable form for large networks (Ros and Hansen, 2008), by the library cmaes."""

from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.agents import Agent, Population
from snakelab.arena.arena import Arena
from snakelab.errors import InputError
from snakelab.game import Purpose, World, derive, series
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.evolution.fitness import find_fitness
from snakelab.training.evolution.snapshot import Sample
from snakelab.training.evolution.trainer import (
    EvolutionRecipe,
    EvolutionSettings,
    EvolutionTrainer,
    Tally,
    fitness_metrics,
)
from snakelab.training.live import Live
from snakelab.training.trainer import MoreBoards, Recipe, Round, trainer_keys

MAX_FULL_GENES = 2000
_STATE = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")
"""All that a generation changes in the library's optimiser. The library itself would save it with a pickle."""


class CmaSettings(EvolutionSettings):
    kind: Literal["cma"] = "cma"
    population: int = Field(40, ge=4, le=10**5, description="Networks drawn in each generation.")
    games: int = Field(8, ge=1, le=10**4, description="Games that each network plays on the recipe's own board.")
    sigma: float = Field(0.5, ge=1e-6, le=100, description="The spread of the first networks around their mean.")
    separable: bool = Field(
        True, description="Learn each gene's spread alone. False learns how pairs vary too, for up to 2,000 genes."
    )
    boards: MoreBoards = Field(
        (), max_length=64, description="More boards to train and validate on. Larger ones get fewer games."
    )


class CmaRecipe(EvolutionRecipe):
    editable: ClassVar[tuple[str, ...]] = (*Recipe.editable, *trainer_keys("games fitness"))
    trainer: CmaSettings = Field(default_factory=CmaSettings)

    @model_validator(mode="after")
    def _boards_exist(self) -> Self:
        self.mix(1)
        return self

    def mix(self, games: int) -> list[tuple[World, int]]:
        others = self.worlds_of(self.trainer.boards)
        most = 10 * games
        return [
            *super().mix(games),
            *((world, min(-(-games * self.board.cells // world.board.cells), most)) for world in others),
        ]

    def blank_agent(self) -> Agent:
        agent = super().blank_agent()
        genes = agent.decider.genes.size
        if genes > MAX_FULL_GENES and not self.trainer.separable:
            raise InputError(f"A network of {genes:,} genes needs trainer.separable, past {MAX_FULL_GENES:,}.")
        for world, _ in self.mix(1):
            agent.require_fit(world.board)
        return agent

    def new_trainer(self, agent: Agent, arena: Arena) -> "CmaTrainer":
        return CmaTrainer(self, agent, arena)


class CmaTrainer(EvolutionTrainer):
    """Every network of a generation plays the same games, and the round's candidate is the search's mean."""

    def __init__(self, recipe: CmaRecipe, blank: Agent, arena: Arena) -> None:
        from cmaes import CMA, SepCMA

        self._settings = settings = recipe.trainer
        self._seed, self._blank, self._arena = recipe.seed, blank, arena
        self._mix, self._fitness = recipe.mix(settings.games), find_fitness(settings.fitness)
        kind: Any = SepCMA if settings.separable else CMA
        self._search = kind(blank.decider.genes.copy(), settings.sigma, population_size=settings.population)
        if settings.separable:  # The library lets a large population learn so fast that variances turn negative.
            self._search._cmu = min(self._search._cmu, 1 - self._search._c1)
        self._tally = Tally()

    def begin(self, start: Population | None) -> None:
        if start is not None:
            self._search.mean[:] = start.genes_like(self._blank, "The recipe")[0]

    def generation(self, fraction: float, live: Live) -> Round:
        search, before = self._search, self._tally
        search.reseed_rng(derive(self._seed, 1, before.generations) % 2**32)
        genes = np.array([search.ask() for _ in range(self._settings.population)])
        key, first, played = series(self._seed, Purpose.TRAINING), before.episodes, []
        for world, games in self._mix:
            played.append(self._arena.play(key, games, world=world, first=first, genomes=genes, shared=True))
            first += played[-1].scores.size
        fitness = np.mean([self._fitness(each, world) for each, (world, _) in zip(played, self._mix, strict=True)], 0)
        search.tell(list(zip(genes, -fitness, strict=True)))
        steps = before.steps + sum(each.steps.sum() for each in played)
        self._tally = Tally(generations=before.generations + 1, episodes=first, steps=steps)
        Sample(genes, fitness, played[0], np.full(len(genes), before.episodes)).show(live, self._tally.generations)
        metrics = fitness_metrics(played[0], fitness) | {"sigma": float(search._sigma)}
        return Round(search.mean.copy(), metrics)

    def save(self) -> Checkpoint:
        return Checkpoint(self.spent, {name: np.array(getattr(self._search, name), ndmin=1) for name in _STATE})

    def restore(self, checkpoint: Checkpoint) -> None:
        for name, blank in self.save().tensors.items():
            saved = checkpoint.tensor(name, blank.shape)
            setattr(self._search, name, saved.copy() if np.ndim(getattr(self._search, name)) else saved.item())
        self._tally = Tally.parse(checkpoint.facts)

"""The genetic trainer: play, judge, breed."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Population
from snakelab.arena.arena import Arena
from snakelab.game import Purpose, series
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.evolution.fitness import find_fitness
from snakelab.training.evolution.snapshot import Sample
from snakelab.training.evolution.trainer import EvolutionRecipe, EvolutionTrainer, Tally, fitness_metrics
from snakelab.training.genetic.breeding import breed, first_genes, mutate
from snakelab.training.genetic.settings import GeneticSettings
from snakelab.training.live import Live
from snakelab.training.trainer import Recipe, Round, trainer_keys

_SMOOTHING = 0.1  # the weight of the latest generation in the running mean of the elite's score


class GeneticRecipe(EvolutionRecipe):
    editable: ClassVar[tuple[str, ...]] = (
        *Recipe.editable,
        *trainer_keys(
            "games fitness same_games elite selection tournament_size parents crossover twins mutation* restart_*"
        ),
    )
    trainer: GeneticSettings = Field(default_factory=GeneticSettings)

    def new_trainer(self, agent: Agent, arena: Arena) -> "GeneticTrainer":
        return GeneticTrainer(self, Population.of(agent), arena)


class GeneticTally(Tally):
    best_score: int = 0
    best_fitness: float = 0
    age: int = 0  # generations since the population began
    form: float = 0  # the running mean of the elite's score
    peak: float = 0  # the highest that the form has been


class GeneticTrainer(EvolutionTrainer):
    def __init__(self, recipe: GeneticRecipe, blank: Population, arena: Arena) -> None:
        self._settings, self._seed = recipe.trainer, recipe.seed
        self._blank, self._arena = blank, arena
        self._fitness = find_fitness(recipe.trainer.fitness)
        self._tally: GeneticTally = GeneticTally()
        self._genes = blank.genes

    def _random(self) -> np.random.Generator:
        """A generator for this generation alone, so there is no random state to save."""
        return np.random.default_rng([self._seed, self._tally.generations])

    def begin(self, start: Population | None) -> None:
        settings = self._settings
        if start is None:
            self._genes = first_genes(self._random(), settings, self._blank.layout)
            return
        given = start.genes_like(self._blank.champion, "The recipe")[: settings.population]
        self._genes = np.resize(given, (settings.population, given.shape[1]))
        every_copy = settings.model_copy(update={"mutation_chance": 1})
        mutate(self._random(), every_copy, self._genes[len(given) :], settings.mutation_size)

    def generation(self, fraction: float, live: Live) -> Round:
        settings, before, genes = self._settings, self._tally, self._genes
        outcomes = self._arena.play(
            series(self._seed, Purpose.TRAINING),
            settings.games,
            first=before.episodes,
            genomes=genes,
            shared=settings.same_games,
        )
        fitness = self._fitness(outcomes, self._arena.world)
        # The elite were chosen on other games, so their score here is free of the luck that chose them.
        form = before.form + _SMOOTHING * (outcomes.scores[: settings.elite_count or None].mean() - before.form)
        self._tally = tally = GeneticTally(
            generations=before.generations + 1,
            episodes=before.episodes + outcomes.scores.size,
            steps=before.steps + outcomes.steps.sum(),
            best_score=max(before.best_score, outcomes.scores.max()),
            best_fitness=max(before.best_fitness, fitness.max()),
            age=before.age + 1,
            form=form,
            peak=max(before.peak, form),
        )

        notice, parents = "", np.empty((2, 0), int)
        if settings.restart_after and tally.age >= settings.restart_after and tally.peak < settings.restart_below:
            notice = (
                f"Generation {tally.generations}: the population is stuck below a mean of "
                f"{settings.restart_below:g} after {tally.age} generations, so it starts over."
            )
            self._genes = first_genes(self._random(), settings, self._blank.layout)
            self._tally = tally.model_copy(update={"age": 0, "form": 0.0, "peak": 0.0})
        else:
            size = settings.mutation_size * settings.mutation_decay**fraction
            self._genes, parents = breed(self._random(), settings, genes, fitness, size)

        numbers = before.episodes + np.arange(len(genes)) * (0 if settings.same_games else settings.games)
        children = self._genes[len(genes) - parents.shape[1] :]
        Sample(genes, fitness, outcomes, numbers, children, parents).show(live, tally.generations)

        return Round(genes[fitness.argmax()].copy(), fitness_metrics(outcomes, fitness), notice)

    def save(self) -> Checkpoint:
        return Checkpoint(self._tally.model_dump(), {"population": self._genes})

    def restore(self, checkpoint: Checkpoint) -> None:
        self._genes = checkpoint.tensor("population", (self._settings.population, self._blank.layout.genes))
        self._tally = GeneticTally.parse(checkpoint.facts)

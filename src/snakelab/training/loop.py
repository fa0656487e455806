"""The one run loop. It owns the budget, validation, the champion, metrics, checkpoints and Ctrl-C."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.file import save_agent
from snakelab.arena.arena import Arena
from snakelab.errors import InputError, blaming
from snakelab.files import write_bytes
from snakelab.formats.population import Population
from snakelab.formats.sb3_zip import with_agent
from snakelab.game.board import Board
from snakelab.game.position import Ending
from snakelab.game.rules import Rules
from snakelab.game.streams import Purpose, series
from snakelab.runs.checkpoint import Checkpoint
from snakelab.runs.folder import RunFolder
from snakelab.senses.custom import blaming_users_sense
from snakelab.settings import Settings
from snakelab.training.budget import Budget, Spent, Timeline
from snakelab.training.live import Live, Pace
from snakelab.training.recipe import as_toml
from snakelab.training.tensorboard import tensorboard_log
from snakelab.training.trainer import Recipe

CHECKPOINT_SECONDS = 10

Watcher = Callable[[dict[str, Any]], None]
"""Is given each round's row of metrics."""


class Interrupted(KeyboardInterrupt):
    """Training was stopped by Ctrl-C, and is saved up to its last whole round."""

    def __init__(self, folder: RunFolder) -> None:
        super().__init__(f"Stopped and saved. Go on with: {folder.how_to_resume()}")


class Champion(Settings):
    """The best so far on the validation games: by merit, and then by the fewest steps."""

    mean_score: float
    merit: float  # the mean score, with a win counting double
    mean_steps: float
    spent: dict[str, int]

    def beats(self, other: "Champion | None") -> bool:
        return other is None or (self.merit, -self.mean_steps) > (other.merit, -other.mean_steps)


class Basis(Settings):
    """The settings without which a checkpoint's games and its champion's score mean nothing."""

    board: Board
    rules: Rules
    sense: str
    seed: int
    validation_games: int

    @classmethod
    def of(cls, recipe: Recipe) -> "Basis":
        shared = {name: getattr(recipe, name) for name in ("board", "rules", "sense", "seed")}
        return cls(**shared, validation_games=recipe.validation.games)


class Ledger(Settings):
    """What a checkpoint says of the run as a whole."""

    timeline: Timeline
    basis: Basis
    rounds: int = 0
    spent: dict[str, int | float]
    metrics_length: int = 0
    champion: Champion | None = None
    trainer: dict[str, Any]

    @property
    def finished(self) -> bool:
        budget = self.timeline.budget
        return budget.is_met_by(self.champion.mean_score if self.champion else None) or budget.share(self.spent) >= 1


@dataclass(frozen=True)
class _Moment:
    """The run between two rounds. One assignment replaces it, so Ctrl-C always finds a whole one."""

    ledger: Ledger
    tensors: dict[str, np.ndarray]


class Training:
    """Call `begin` or `restore`, and then `run`."""

    def __init__(self, recipe: Recipe, blank: Agent, arena: Arena) -> None:
        self._recipe, self._blank, self._arena = recipe, blank, arena
        self._trainer = recipe.new_trainer(blank, arena)
        self._moment: _Moment

    @property
    def ledger(self) -> Ledger:
        return self._moment.ledger

    def begin(self, start: Population | None) -> None:
        recipe = self._recipe
        if not recipe.budget.limits and recipe.budget.target_score is None:
            raise InputError("The recipe has no budget. Give --generations, --episodes, --steps or --time.")
        self._require_counted(recipe.budget)
        self._trainer.begin(start)
        saved = self._trainer.save()
        spent = {**self._trainer.spent, "seconds": 0}
        self._moment = _Moment(
            Ledger(timeline=Timeline(budget=recipe.budget), basis=Basis.of(recipe), spent=spent, trainer=saved.facts),
            saved.tensors,
        )

    def restore(self, folder: RunFolder, extension: Budget) -> None:
        checkpoint = folder.read_checkpoint()
        with blaming(folder.checkpoint):
            ledger = Ledger.parse(checkpoint.facts)
            if ledger.basis != Basis.of(self._recipe):
                raise InputError(
                    "The board, rules, sense, seed or validation games in recipe.toml have changed since it "
                    "was saved. Put them back, or start a new run with --from."
                )
            self._trainer.restore(Checkpoint(ledger.trainer, checkpoint.tensors))
            if ledger.champion:
                checkpoint.tensor("champion", self._blank.decider.genes.shape)
        self._require_counted(self._recipe.budget.but(extension))
        for name, limit in extension.limits.items():
            if limit < ledger.spent[name] and limit != self._recipe.budget.limits.get(name):
                raise InputError(
                    f"The run has already used {ledger.spent[name]:,.0f} {name}. "
                    f"A budget counts from the start of the run, so give more than that."
                )
        budget = self._recipe.budget
        if extension.limits and ledger.champion and budget.is_met_by(ledger.champion.mean_score):
            budget = Budget()  # A target that has been met would end the longer run at once.
        self._recipe = self._recipe.model_copy(update={"budget": budget.but(extension)})
        timeline = ledger.timeline.extended(self._recipe.budget, ledger.spent)
        self._moment = _Moment(ledger.model_copy(update={"timeline": timeline}), checkpoint.tensors)

    def _require_counted(self, budget: Budget) -> None:
        for name in budget.limits.keys() - {*self._trainer.spent, "seconds"}:
            raise InputError(f"{self._recipe.name} has no {name}. Give --episodes, --steps or --time.")

    def run(self, folder: RunFolder, watcher: Watcher | None = None, pace: Pace | None = None) -> None:
        """Train to the end of the budget. Whatever ends it sooner, the last whole round is saved."""
        try:
            try:
                self._settle(folder)
                write_bytes(folder.recipe, as_toml(self._recipe).encode())
                logging = self._recipe.tensorboard
                with tensorboard_log(folder, self._trainer.spent["steps"]) if logging else nullcontext() as log:
                    self._train(folder, [each for each in (log, watcher) if each], Live(folder, pace))
            finally:
                self._settle(folder)
                if not folder.recipe.exists():
                    write_bytes(folder.recipe, as_toml(self._recipe).encode())
        except KeyboardInterrupt:
            raise Interrupted(folder) from None

    def _train(self, folder: RunFolder, watchers: list[Watcher], live: Live) -> None:
        saved_at = time.monotonic()
        zero = saved_at - self.ledger.spent["seconds"]
        while not self.ledger.finished:
            row = self._round(folder, lambda: time.monotonic() - zero, live)
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                self._save(folder)
                saved_at = time.monotonic()
            for watcher in watchers:
                watcher(row)
        live.take()

    def _round(self, folder: RunFolder, clock: Callable[[], float], live: Live) -> dict[str, Any]:
        recipe, trainer, ledger = self._recipe, self._trainer, self.ledger

        def fraction(spent: Spent) -> float:
            return ledger.timeline.at({**spent, "seconds": clock()})

        left = recipe.budget.limits.get(recipe.unit, np.inf) - trainer.spent[recipe.unit]
        with blaming_users_sense(recipe.sense):
            result = trainer.advance(int(min(recipe.validation.every, left)), fraction, live)
        games = self._arena.play(
            series(recipe.seed, Purpose.VALIDATION), recipe.validation.games, genomes=result.candidate[None]
        )
        won = games.endings == Ending.WON
        merit = (games.scores * (1 + won)).mean()
        contender = Champion(
            mean_score=games.scores.mean(), merit=merit, mean_steps=games.steps.mean(), spent=trainer.spent
        )
        wins = contender.beats(ledger.champion)
        champion = contender if wins or ledger.champion is None else ledger.champion

        spent = {**trainer.spent, "seconds": round(clock(), 3)}
        row = {
            **spent,
            **result.metrics,
            "validation_score": contender.mean_score,
            "validation_win_rate": float(won.mean()),
            "champion_score": champion.mean_score,
            "progress": recipe.budget.share(spent, ledger.timeline.since),
            **({"notice": result.notice} if result.notice else {}),
        }
        folder.add_champion(ledger.rounds + 1, self._agent(result.candidate, contender), recipe.keep)
        saved = trainer.save()
        best = {"champion": result.candidate, "champion_zip": np.frombuffer(result.library_zip, np.uint8)}
        self._moment = _Moment(
            Ledger(
                timeline=ledger.timeline,
                basis=ledger.basis,
                rounds=ledger.rounds + 1,
                spent=spent,
                metrics_length=folder.append_metrics(row),
                champion=champion,
                trainer=saved.facts,
            ),
            saved.tensors | (best if wins else {name: self._moment.tensors[name] for name in best}),
        )
        if wins:
            self._save_champion(folder)
        return row

    def _agent(self, genes: np.ndarray, champion: Champion) -> Agent:
        origin = {"recipe": self._recipe.name, "seed": self._recipe.seed, **champion.spent}
        origin["validation_score"] = champion.mean_score
        return replace(self._blank, decider=self._blank.decider.with_genes(genes), origin=origin)

    def _save_champion(self, folder: RunFolder) -> None:
        if self.ledger.champion:
            agent = self._agent(self._moment.tensors["champion"], self.ledger.champion)
            save_agent(agent, folder.best)
            if library_zip := self._moment.tensors["champion_zip"].tobytes():
                write_bytes(folder.library_zip, with_agent(library_zip, agent))

    def _save(self, folder: RunFolder) -> None:
        folder.write_checkpoint(Checkpoint(self.ledger.model_dump(mode="json"), self._moment.tensors))

    def _settle(self, folder: RunFolder) -> None:
        """Make the folder show exactly the present moment."""
        self._save(folder)
        self._save_champion(folder)
        folder.forget_after(self.ledger.rounds, self.ledger.metrics_length)

"""The one run loop. It owns the budget, validation, the champion, metrics, checkpoints and Ctrl-C."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.catalogue import built_in_names
from snakelab.agents.file import encode_agent, save_agent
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
    """Training was stopped by Ctrl-C, and is saved up to its last whole round or checkpoint."""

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
    validation_steps: int = 0

    @classmethod
    def of(cls, recipe: Recipe) -> "Basis":
        shared = {name: getattr(recipe, name) for name in ("board", "rules", "sense", "seed")}
        return cls(**shared, validation_games=recipe.validation.games, validation_steps=recipe.validation.max_steps)


class Ledger(Settings):
    """What a checkpoint says of the run as a whole."""

    timeline: Timeline
    basis: Basis
    rounds: int = 0
    into_round: int = 0  # how much of the next round is done, in the recipe's unit
    spent: dict[str, int | float]
    metrics_length: int = 0
    champion: Champion | None = None
    trainer: dict[str, Any]

    @property
    def finished(self) -> bool:
        budget = self.timeline.budget
        met = budget.is_met_by(self.champion.mean_score if self.champion else None)
        return not self.into_round and (met or budget.share(self.spent) >= 1)


@dataclass(frozen=True)
class _Moment:
    """The run at a point from which it can go on. One assignment replaces it, so Ctrl-C always finds a whole one."""

    ledger: Ledger
    tensors: dict[str, np.ndarray]


class Training:
    """Call `begin` or `restore`, and then `run`."""

    def __init__(self, recipe: Recipe, blank: Agent, arena: Arena) -> None:
        self._recipe, self._blank, self._arena = recipe, blank, arena
        self._trainer = recipe.new_trainer(blank, arena)
        self._moment: _Moment
        self._saved_at = self._pause_at = self._zero = 0.0  # monotonic times; `_zero` is when the run would have begun

    @property
    def ledger(self) -> Ledger:
        return self._moment.ledger

    def begin(self, start: Population | None) -> None:
        recipe = self._recipe
        recipe.require_budget(recipe.budget)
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
        self._recipe.require_budget(self._recipe.budget.but(extension))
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

    def lay_out(self, folder: RunFolder) -> None:
        """Make the folder a run that can be resumed from the present moment. Its recipe comes last."""
        self._settle(folder)
        write_bytes(folder.recipe, as_toml(self._recipe).encode())

    def run(self, folder: RunFolder, watcher: Watcher | None = None, pace: Pace | None = None) -> None:
        """Train to the end of the budget. Whatever ends it sooner, the last whole round is saved."""
        try:
            try:
                self.lay_out(folder)
                logging = self._recipe.tensorboard
                with tensorboard_log(folder, self._trainer.spent["steps"]) if logging else nullcontext() as log:
                    self._train(folder, [each for each in (log, watcher) if each], pace)
            finally:
                (self._settle if folder.recipe.exists() else self.lay_out)(folder)
        except KeyboardInterrupt:
            raise Interrupted(folder) from None

    def _train(self, folder: RunFolder, watchers: list[Watcher], pace: Pace | None) -> None:
        if not self.ledger.finished:  # Compiling is no part of a budget in time.
            self._arena.warm_up()
            self._trainer.warm_up()
        self._saved_at = time.monotonic()
        self._zero = self._saved_at - self.ledger.spent["seconds"]
        self._pause_at = self._saved_at + (pace.pause_after if pace else math.inf)
        live = Live(folder, pace, partial(self._rest, folder))
        while not self.ledger.finished:
            row = self._round(folder, live)
            if self._is_due:
                self._save(folder)
            for watcher in watchers:
                watcher(row)
            self._pause_if_asked()
        live.take()

    @property
    def _is_due(self) -> bool:
        return time.monotonic() >= min(self._saved_at + CHECKPOINT_SECONDS, self._pause_at)

    def _pause_if_asked(self) -> None:
        if self._saved_at >= self._pause_at:
            raise KeyboardInterrupt

    def _with_time(self, spent: Spent) -> dict[str, float]:
        return {**spent, "seconds": round(time.monotonic() - self._zero, 3)}

    def _rest(self, folder: RunFolder) -> None:
        """A checkpoint in the middle of a round, so that a long one isn't lost."""
        ledger, trainer, unit = self.ledger, self._trainer, self._recipe.unit
        if self._is_due and (more := trainer.spent[unit] - ledger.spent[unit]):
            saved = trainer.save()
            changes = {
                "into_round": ledger.into_round + more,
                "spent": self._with_time(trainer.spent),
                "trainer": saved.facts,
            }
            self._moment = _Moment(ledger.model_copy(update=changes), self._moment.tensors | saved.tensors)
            self._save(folder)
            self._pause_if_asked()

    def _round(self, folder: RunFolder, live: Live) -> dict[str, Any]:
        recipe, trainer, ledger = self._recipe, self._trainer, self.ledger
        left = recipe.budget.limits.get(recipe.unit, np.inf) - trainer.spent[recipe.unit]
        count = int(max(min(recipe.validation.every - ledger.into_round, left), 1))
        with blaming_users_sense(recipe.sense):
            result = trainer.advance(count, lambda spent: ledger.timeline.at(self._with_time(spent)), live)
        contender, win_rate = self._validate(result.candidate)
        wins = contender.beats(ledger.champion)
        champion = contender if wins or ledger.champion is None else ledger.champion

        spent = self._with_time(trainer.spent)
        row = {
            **spent,
            **result.metrics,
            "validation_score": contender.mean_score,
            "validation_win_rate": win_rate,
            "champion_score": champion.mean_score,
            "progress": recipe.budget.share(spent, ledger.timeline.since),
            **({"notice": result.notice} if result.notice else {}),
        }
        folder.add_champion(ledger.rounds + 1, encode_agent(self._agent(result.candidate, contender)), recipe.keep)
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

    def _validate(self, genes: np.ndarray) -> tuple[Champion, float]:
        """Merit counts every board alike. The other figures, and the win rate, are of the recipe's own board."""
        recipe, merits, played = self._recipe, [], []
        for world, count in recipe.mix(recipe.validation.games):
            limited = world.but(max_steps=recipe.validation.max_steps) if recipe.validation.max_steps else world
            games = self._arena.play(series(recipe.seed, Purpose.VALIDATION), count, world=limited, genomes=genes[None])
            merit = (games.scores * (1 + (games.endings == Ending.WON))).mean()
            merits.append(merit * (recipe.board.cells / world.board.cells))
            played.append(games)
        own = played[0]
        contender = Champion(
            mean_score=own.scores.mean(), merit=np.mean(merits), mean_steps=own.steps.mean(), spent=self._trainer.spent
        )
        return contender, float((own.endings == Ending.WON).mean())

    def _agent(self, genes: np.ndarray, champion: Champion) -> Agent:
        origin = {"recipe": self._recipe.name, "seed": self._recipe.seed, **champion.spent}
        origin["validation_score"] = champion.mean_score
        return replace(self._blank, decider=self._blank.decider.with_genes(genes), origin=origin)

    def _save_champion(self, folder: RunFolder) -> None:
        if self.ledger.champion:
            agent = self._agent(self._moment.tensors["champion"], self.ledger.champion)
            # No recipe alone makes a run whose budget changed on the way, or one that began from another's files.
            if not self.ledger.timeline.since and self._recipe.start_from in ("", *built_in_names()):
                agent.origin["settings"] = self._recipe.model_dump(mode="json", exclude_none=True)
            save_agent(agent, folder.best)
            if library_zip := self._moment.tensors["champion_zip"].tobytes():
                write_bytes(folder.library_zip, with_agent(library_zip, agent))

    def _save(self, folder: RunFolder) -> None:
        folder.write_checkpoint(Checkpoint(self.ledger.model_dump(mode="json"), self._moment.tensors))
        self._saved_at = time.monotonic()

    def _settle(self, folder: RunFolder) -> None:
        """Make the folder show exactly the present moment."""
        self._save(folder)
        self._save_champion(folder)
        folder.forget_after(self.ledger.rounds, self.ledger.metrics_length)

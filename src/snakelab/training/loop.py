"""The one run loop. It trains round after round until the budget is spent, with checkpoints on the way."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from snakelab.agents import Agent, Population, encode_agent
from snakelab.arena.arena import Arena
from snakelab.errors import blaming
from snakelab.files import write_bytes
from snakelab.runs.checkpoint import Checkpoint
from snakelab.runs.folder import RunFolder, how_to_resume
from snakelab.training.budget import Budget, Spent, Timeline
from snakelab.training.champion import save_champion, validate
from snakelab.training.edits import accept_edits
from snakelab.training.ledger import Ledger, settings_of
from snakelab.training.live import Live, Pace
from snakelab.training.recipe import as_toml
from snakelab.training.tensorboard import tensorboard_log
from snakelab.training.trainer import Recipe

CHECKPOINT_SECONDS = 10
_ATTACHMENT = "champion_zip"  # its name among a checkpoint's tensors
Watcher = Callable[[dict[str, Any]], None]
"""Is given each round's row of metrics."""


class _TimeUp(Exception):
    """The run is saved, and the time that this call was given is over."""


@dataclass(frozen=True)
class _SavePoint:
    """The run at a point from which it can go on. One assignment replaces it, so Ctrl-C always finds a whole one."""

    ledger: Ledger
    tensors: dict[str, np.ndarray]


class Training:
    """Call `begin` or `restore`, and then `run`."""

    def __init__(self, recipe: Recipe, blank: Agent, arena: Arena) -> None:
        self._recipe, self._blank, self._arena = recipe, blank, arena
        self._trainer = recipe.new_trainer(blank, arena)
        self._point: _SavePoint
        self._saved_at = self._stop_at = 0.0  # monotonic times
        self._pace, self._zero = Pace(), 0.0  # by the pace's clock, when the run would have begun

    @property
    def ledger(self) -> Ledger:
        return self._point.ledger

    def begin(self, start: Population | None) -> None:
        recipe = self._recipe
        recipe.require_budget(recipe.budget)
        self._trainer.begin(start)
        saved = self._trainer.save()
        spent = {**self._trainer.spent, "seconds": 0}
        self._point = _SavePoint(
            Ledger(
                timeline=Timeline(budget=recipe.budget),
                settings=settings_of(recipe),
                fingerprint=self._blank.fingerprint,
                spent=spent,
                trainer=saved.facts,
            ),
            saved.tensors,
        )

    def restore(self, folder: RunFolder, extension: Budget) -> None:
        checkpoint = folder.read_checkpoint()
        ledger = accept_edits(Ledger.parse(checkpoint.facts, folder.checkpoint), self._recipe, self._blank, folder)
        with blaming(folder.checkpoint):
            self._trainer.restore(Checkpoint(ledger.trainer, checkpoint.tensors))
            if ledger.champion:
                checkpoint.tensor("champion", self._blank.decider.genes.shape)
        self._recipe.require_budget(self._recipe.budget.but(extension))
        self._recipe = self._recipe.model_copy(
            update={"budget": ledger.extended_budget(self._recipe.budget, extension)}
        )
        timeline = ledger.timeline.extended(self._recipe.budget, ledger.spent)
        self._point = _SavePoint(ledger.model_copy(update={"timeline": timeline}), checkpoint.tensors)

    def lay_out(self, folder: RunFolder) -> None:
        """Make the folder a run that can be resumed from the present moment. Its recipe comes last."""
        self._save_everything(folder)
        write_bytes(folder.recipe, as_toml(self._recipe).encode())

    def run(
        self, folder: RunFolder, watcher: Watcher | None = None, pace: Pace | None = None, seconds: float = math.inf
    ) -> None:
        """Train to the end of the budget, or to a checkpoint after `seconds`. However it ends, the run is saved."""
        try:
            try:
                self.lay_out(folder)
                logging = self._recipe.tensorboard
                with (
                    tensorboard_log(folder, self._trainer.spent["steps"]) if logging else nullcontext() as log,
                    suppress(_TimeUp),
                ):
                    self._train(folder, [each for each in (log, watcher) if each], pace, seconds)
            finally:
                (self._save_everything if folder.recipe.exists() else self.lay_out)(folder)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Stopped and saved. Go on with: {how_to_resume(folder.path)}") from None

    def _train(self, folder: RunFolder, watchers: list[Watcher], pace: Pace | None, seconds: float) -> None:
        if not self.ledger.finished:  # Compiling is no part of a budget in time.
            self._arena.warm_up()
            self._trainer.warm_up()
        self._saved_at = time.monotonic()
        self._stop_at = self._saved_at + seconds
        self._pace = pace or self._pace
        self._zero = self._pace.clock() - self.ledger.spent["seconds"]
        live = Live(folder, self._pace, partial(self._checkpoint_if_due, folder))
        while not self.ledger.finished:
            row = self._round(folder, live)
            if self._is_due:
                self._save(folder)
            for watcher in watchers:
                watcher(row)
            self._stop_if_time_is_up()
        live.take()

    @property
    def _is_due(self) -> bool:
        return time.monotonic() >= min(self._saved_at + CHECKPOINT_SECONDS, self._stop_at)

    def _stop_if_time_is_up(self) -> None:
        if self._saved_at >= self._stop_at:
            raise _TimeUp

    def _with_time(self, spent: Spent) -> dict[str, float]:
        return {**spent, "seconds": round(self._pace.clock() - self._zero, 3)}

    def _checkpoint_if_due(self, folder: RunFolder) -> None:
        """A checkpoint in the middle of a round, so that a long one isn't lost."""
        ledger, trainer, unit = self.ledger, self._trainer, self._recipe.unit
        if self._is_due and (more := trainer.spent[unit] - ledger.spent[unit]):
            saved = trainer.save()
            changes = {
                "into_round": ledger.into_round + more,
                "spent": self._with_time(trainer.spent),
                "trainer": saved.facts,
            }
            self._point = _SavePoint(ledger.model_copy(update=changes), self._point.tensors | saved.tensors)
            self._save(folder)
            self._stop_if_time_is_up()

    def _round(self, folder: RunFolder, live: Live) -> dict[str, Any]:
        recipe, trainer, ledger = self._recipe, self._trainer, self.ledger
        left = recipe.budget.limits.get(recipe.unit, np.inf) - trainer.spent[recipe.unit]
        count = int(max(min(recipe.validation.every - ledger.into_round, left), 1))
        with self._arena.blame:
            result = trainer.advance(count, lambda spent: ledger.timeline.at(self._with_time(spent)), live)
        contender, win_rate = validate(recipe, self._arena, result.candidate, trainer.spent)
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
        folder.add_champion(
            ledger.rounds + 1, encode_agent(contender.agent(recipe, self._blank, result.candidate)), recipe.keep
        )
        saved = trainer.save()
        best = {"champion": result.candidate, _ATTACHMENT: np.frombuffer(result.attachment, np.uint8)}
        changes = {"rounds": ledger.rounds + 1, "into_round": 0, "spent": spent, "champion": champion}
        self._point = _SavePoint(
            ledger.model_copy(update=changes | {"metrics_length": folder.append_metrics(row), "trainer": saved.facts}),
            saved.tensors | (best if wins else {name: self._point.tensors[name] for name in best}),
        )
        if wins:
            self._save_champion(folder)
        return row

    def _save_champion(self, folder: RunFolder) -> None:
        ledger, tensors = self.ledger, self._point.tensors
        if ledger.champion:
            agent = ledger.champion.agent(self._recipe, self._blank, tensors["champion"])
            save_champion(
                folder,
                self._recipe,
                agent,
                tensors[_ATTACHMENT].tobytes(),
                not (ledger.timeline.since or ledger.edited),
            )

    def _save(self, folder: RunFolder) -> None:
        folder.write_checkpoint(Checkpoint(self.ledger.model_dump(mode="json"), self._point.tensors))
        self._saved_at = time.monotonic()

    def _save_everything(self, folder: RunFolder) -> None:
        """Make the folder show exactly the present moment."""
        self._save(folder)
        self._save_champion(folder)
        folder.forget_after(self.ledger.rounds, self.ledger.metrics_length)

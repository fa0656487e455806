"""What every recipe declares, and what the run loop asks of every trainer."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Population
from snakelab.arena.arena import Arena
from snakelab.arena.report import count_endings
from snakelab.errors import InputError
from snakelab.game import MAX_SEED, Board, Rules, World
from snakelab.runs.checkpoint import Checkpoint
from snakelab.settings import Listed, Settings
from snakelab.training.budget import Budget, Spent
from snakelab.training.live import UNWATCHED, Live
from snakelab.versions import version_of

RECIPES = Path(__file__).parent / "recipes"
DEFAULTS_KEY = "defaults"  # in a built-in recipe, the table that its trainer's `defaults` reads

Fraction = Callable[[Spent], float]
"""How far along the schedules are, from 0 to 1, once a trainer has spent this much."""

MoreBoards = Annotated[tuple[str | Board, ...], Listed]
"""A map is kept whole, so that a recipe depends on no file."""


class Round(NamedTuple):
    candidate: np.ndarray  # the genes to validate
    metrics: dict[str, Any]
    notice: str = ""  # something that the user should hear of
    attachment: bytes = b""  # kept with the candidate if it becomes champion; see `Recipe.champion_files`


class Trainer(Protocol):
    spent: dict[str, int]  # its generations, episodes and steps so far

    def begin(self, start: Population | None) -> None:
        """Take up the state in which a run starts."""

    def warm_up(self) -> None:
        """Compile any code of its own, and change nothing."""
        return

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        """Train for `count` of the recipe's unit. The state reached doesn't depend on how calls are split.

        It ends the round early once `fraction` is 1, which means that the budget is spent.

        Wherever it could be saved on the way, it calls `live.rest()`.
        """

    def save(self) -> Checkpoint: ...

    def restore(self, checkpoint: Checkpoint) -> None: ...


class Validation(Settings):
    games: int = Field(200, ge=1, le=10**6, description="Games on which each round's best is judged for champion.")
    every: int = Field(
        1, ge=1, le=10**12, description="Generations, episodes or steps in a round, as the trainer counts."
    )
    max_steps: int = Field(
        0, ge=0, le=10**12, description="A step limit for these games alone, so that the champion is quick. 0: none."
    )


class Recipe(Settings):
    """A complete description of a run. Each trainer has a subclass, with its own settings."""

    unit: ClassVar[str]  # what the trainer counts its progress in
    editable: ClassVar[tuple[str, ...]] = (
        "validation.every",
    )  # the keys that steer training, and may change in mid-run
    format: int = version_of("recipe")
    name: str = Field("recipe", min_length=1, max_length=200, description="Names the run folder.")
    summary: str = ""
    seed: int = Field(0, ge=0, le=MAX_SEED, description="Decides every random choice of the run.")
    start_from: str = Field("", description="An agent, population file or run to start from.")
    keep: int = Field(2500, ge=1, le=10**6, description="Rounds whose best is kept. Past that, every second one goes.")
    tensorboard: bool = Field(False, description="Also write the metrics for TensorBoard, in the run folder.")
    sense: str = Field(description="What the snake sees.")
    board: Board = Field(default_factory=Board)
    rules: Rules = Field(default_factory=Rules)
    budget: Budget = Field(default_factory=Budget)
    validation: Validation = Field(default_factory=Validation)

    @property
    def kind(self) -> str:
        """Of its trainer."""
        return vars(self)["trainer"].kind

    @property
    def world(self) -> World:
        return World(self.board, self.rules)

    def mix(self, games: int) -> list[tuple[World, int]]:
        """The worlds that it trains on, its own first, each with its share when its own gets this many games."""
        return [(self.world, games)]

    def worlds_of(self, boards: MoreBoards) -> list[World]:
        """They have its rules, and wrap if its own board does."""
        return [self.world.but(board=board, wrap=self.board.wrap) for board in boards]

    def require_budget(self, budget: Budget) -> None:
        if not budget.limits and budget.target_score is None:
            raise InputError("The recipe has no budget. Give --generations, --episodes, --steps or --time.")
        if budget.generations and self.unit != "generations":
            raise InputError(f"{self.name} has no generations. Give --episodes, --steps or --time.")

    @classmethod
    def defaults(cls, board: Board, sense: str, start: Agent | None) -> dict[str, Any]:
        """Values for whatever a recipe leaves out, given its board, any sense it names, and any starting agent."""
        return {}

    def champion_files(self, champion: Agent, attachment: bytes) -> dict[str, bytes]:
        """Any more files of the champion for the run folder, by name."""
        return {}

    def blank_agent(self) -> Agent:
        """An agent of the right shape, with genes of zero."""
        raise NotImplementedError

    def new_trainer(self, agent: Agent, arena: Arena) -> Trainer:
        raise NotImplementedError


def game_metrics(scores: np.ndarray, endings: np.ndarray, unfinished: np.ndarray | None = None) -> dict[str, Any]:
    """Of the games that ended. If none did, the scores are those so far of the `unfinished`."""
    scores = unfinished if unfinished is not None and not scores.size else scores
    return {"mean_score": float(scores.mean()), "max_score": int(scores.max()), "endings": count_endings(endings)}


def trainer_keys(names: str) -> list[str]:
    return [f"trainer.{name}" for name in names.split()]

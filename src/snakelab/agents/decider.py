"""What every decider provides. A new kind is one subclass, which overrides what it has to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.moves import Moves
from snakelab.agents.player import Parameters, Scorer
from snakelab.errors import InputError
from snakelab.game import Board, World
from snakelab.play.game import Action, Game
from snakelab.senses.sense import Sense
from snakelab.usercode import UsersFunction

BatchScorer = Callable[[np.ndarray], np.ndarray]
"""From [game, input] to [game, output]. Several threads may call it at once."""


class Task(NamedTuple):
    """What a scorer is asked to do."""

    board: Board
    sense: Sense | None
    inputs: int  # that it is given at once
    outputs: int


class Plan(NamedTuple):
    """What a solver means to do from one position."""

    route: list[int]  # the numbers of the cells that it will enter, up to the food
    cycle: np.ndarray  # [cell] the next on a cycle that will hold the body after that, or -1; empty if it has none
    caveat: str  # why it can't promise a win from here; empty if it can


class Diagram(NamedTuple):
    """What there is to draw of a decider."""

    weights: Sequence[np.ndarray] = ()  # [layer] outputs × inputs
    table: np.ndarray | None = None  # [state, output]


class Decider:
    genes: np.ndarray = np.empty(0)  # its parameters as one vector
    per_move = False  # it scores one move at a time, from that move's row of inputs
    batched = False  # it has a `batch_scorer` in place of a compiled one
    trust = 0.2  # in search: what a unit of its own score is worth, as a share of its value's scale
    remembers = True  # its scorer keeps a plan from one move to the next
    users: UsersFunction | None = None  # the Python function that it calls, through `chooser`, if it has no scorer
    blame: UsersFunction | None = None  # the user's function that its scorer was compiled from
    stranger = False  # it comes from a file, so it gets random numbers of its own in place of the game's

    @property
    def reads_rows(self) -> bool:
        """Its weights take one move's row of inputs, and give that move's score."""
        return self.per_move

    def build(self, task: Task) -> tuple[Scorer, Parameters]:
        """A scorer for one game, and where in it the genes go."""
        raise NotImplementedError

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        """What gives its move in each position of one game."""
        raise NotImplementedError

    def batch_scorer(self, task: Task) -> BatchScorer:
        raise NotImplementedError

    def with_genes(self, genes: np.ndarray) -> "Decider":
        return self

    def describe(self) -> str:
        """Everything but its genes that bears on how it plays."""
        return "a program"

    def gene_places(self, like: Any) -> np.ndarray:
        """For each gene of a decider with the same description, the place of that gene among its own."""
        return np.arange(self.genes.size)

    def store(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Its settings and its tensors, for an agent file. The function `restore` of its module reads them."""
        raise InputError("It is a program, and has no weights to save.")

    def diagram(self) -> Diagram:
        return Diagram()

    def activations(self, scorer: Any, outputs: np.ndarray, move: int) -> list[np.ndarray]:
        """Of each layer of the diagram, from a scorer that has just written `outputs`, of which `move` was chosen."""
        return []

    def marks(self, scorer: Any) -> list[int]:
        """The cells that it marked, from a scorer that has just scored a position."""
        return []

    def caveat(self, world: World) -> str:
        """For one that promises to win: why it can't in this world."""
        return ""

    def plan(self, scorer: Any, game: Game) -> Plan | None:
        """For one that plans, from a scorer that has just scored this position."""
        return None


@dataclass(frozen=True)
class Program(Decider):
    """It has nothing to learn. Its scorer reads the position, and writes a score for each action."""

    new_scorer: Callable[[Board], Scorer]

    def build(self, task: Task) -> tuple[Scorer, Parameters]:
        return self.new_scorer(task.board), Parameters()

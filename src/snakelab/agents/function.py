"""Python functions as agents: a bot is given the game, and a model is given a batch of observations."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.compiled_bot import CompiledBot, is_marked
from snakelab.agents.decider import Decider
from snakelab.agents.moves import Moves, checked_choices
from snakelab.errors import blaming, require_known
from snakelab.play.game import Action, Game
from snakelab.senses.sense import Assist, Sense
from snakelab.usercode import UsersFunction


@dataclass(frozen=True, eq=False)
class Bot(Decider):
    users: UsersFunction = field()
    new: Callable[[], Any] | None = None  # the class that the function is a method of
    stranger: bool = False

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        with self.users:
            return self.new().move if self.new else self.users.function


@dataclass(frozen=True, eq=False)
class Model(Decider):
    users: UsersFunction = field()
    flat: bool  # False keeps each observation's own shape

    def choose(self, observations: np.ndarray, choices: int) -> np.ndarray:
        with self.users:
            actions = self.users.function(observations)
        with blaming(f"{self.users} is given batches of observations, unless its parameter is called game"):
            return checked_choices(actions, len(observations), choices)

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        assert sense
        options = moves.options(game.board)
        return lambda game: options[
            game.heading, self.choose(game.observe(sense, flat=self.flat)[None], len(options.T))[0]
        ]


def takes_game(function: Callable[..., Any]) -> bool:
    """Whether its first parameter is called `game`, or annotated as one."""
    try:
        first = next(iter(inspect.signature(function).parameters.values()))
    except (StopIteration, TypeError, ValueError):
        return False
    return first.name == "game" or first.annotation in (Game, "Game", "snakelab.Game")


def assist_of(function: object, default: Assist | None) -> Assist | None:
    """The label that a function gives itself."""
    label: Any = getattr(function, "assist", default)
    require_known("assist label", [label] * (label is not None), get_args(Assist))
    return label


def function_agent(function: Callable[..., Any], sense: str | None, moves: Moves, flat: bool) -> Agent:
    """A bot is handed the whole game and may search it, which is what the label `solver` stands for."""
    users = UsersFunction("function", getattr(function, "__name__", type(function).__name__), function)
    decider = Model(users, flat) if sense else CompiledBot(users) if is_marked(function) else Bot(users)
    return Agent(users.name, decider, sense, moves, label=assist_of(function, None if sense else "solver"))

"""Python functions as agents: a bot is given the game, and a model is given a batch of observations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.decider import Decider
from snakelab.agents.moves import Moves, checked_choices
from snakelab.errors import InputError
from snakelab.play.game import Action, Game
from snakelab.senses.sense import Sense
from snakelab.usercode import UsersFunction


@dataclass(frozen=True, eq=False)
class Bot(Decider):
    users: UsersFunction
    in_python = True

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        def choose(game: Game) -> Action:
            steps, action = game.steps, self.users.function(game)
            if game.steps != steps:
                raise InputError("The function moved the game itself. To look ahead, move a game.copy().")
            return action

        return choose


@dataclass(frozen=True, eq=False)
class Model(Decider):
    users: UsersFunction
    flat: bool  # False keeps each observation's own shape
    in_python = True

    def choose(self, observations: np.ndarray, choices: int) -> np.ndarray:
        return checked_choices(self.users.function(observations), len(observations), choices)

    def chooser(self, sense: Sense | None, moves: Moves, game: Game) -> Callable[[Game], Action]:
        assert sense
        options = moves.options(game.board)
        return lambda game: options[
            game.heading, self.choose(game.observe(sense, flat=self.flat)[None], len(options.T))[0]
        ]


def function_agent(function: Callable[..., Any], sense: str | None, moves: Moves, flat: bool) -> Agent:
    """A bot is handed the whole game and may search it, which is what the label `solver` stands for."""
    users = UsersFunction("function", getattr(function, "__name__", type(function).__name__), function)
    label: Any = getattr(function, "assist", None if sense else "solver")
    return Agent(users.name, Model(users, flat) if sense else Bot(users), sense, moves, label=label)

"""`snakelab/Snake-v0`, one game."""

import operator
from collections.abc import Collection, Mapping
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete

from snakelab.arena.stepper import TERMINATES, EnvOptions, Stepper
from snakelab.envs.frames import METADATA, checked_mode, frame
from snakelab.errors import InputError, require_kind
from snakelab.formats.sb3_spaces import BOARD_ATTRIBUTE
from snakelab.game import ENDING_NAMES, MAX_SEED
from snakelab.play.game import Game


def spaces_of(stepper: Stepper) -> tuple[Box, Discrete]:
    """For one game."""
    observations = Box(*stepper.bounds, stepper.shape, stepper.dtype)
    setattr(observations, BOARD_ATTRIBUTE, stepper.world.board.model_dump(mode="json"))
    return observations, Discrete(stepper.actions)


def require_no_options(options: Any, known: Collection[str] = ()) -> None:
    require_kind({} if options is None else options, Mapping, "The options of reset are a dictionary")
    for name in options or ():
        if name not in known:
            raise InputError(f"reset has no option {name!r:.60}. The board, rules and sense are given when it is made.")


def follow_generator(env: Any, stepper: Stepper, seeded: bool) -> None:
    """At a reset without a seed, the games come from any generator that has since been set as `np_random`."""
    if not seeded and env.np_random is not stepper.generator:
        stepper.seed(env.np_random.integers(MAX_SEED, size=stepper.count).tolist())
    stepper.generator = env.np_random


class SnakeEnv(gymnasium.Env):
    """Dying and winning terminate. Starving and the step limit truncate, and `info["ending"]` says which."""

    metadata = dict(METADATA)  # noqa: RUF012 (Gymnasium reads it from the class.)

    def __init__(self, render_mode: str | None = None, **options: Unpack[EnvOptions]) -> None:
        self.render_mode = checked_mode(render_mode)
        self._stepper = Stepper(1, **options)
        self.observation_space, self.action_space = spaces_of(self._stepper)
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        if options is not None:
            require_no_options(options)
        if seed is not None:
            self._stepper.seed(seed)
            super().reset(seed=int(seed))
        if seed is not None or self.np_random is not self._stepper.generator:
            follow_generator(self, self._stepper, seed is not None)
        self._playing = True
        return self._stepper.restart()[0], self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        stepper = self._stepper
        if not self._playing:
            raise ResetNeeded("The game is over, or hasn't begun. Call reset().")
        try:
            valid = 0 <= operator.index(action) < stepper.actions
        except TypeError:
            valid = False
        if not valid:
            raise InputError(f"An action must be a whole number from 0 to {stepper.actions - 1}, not {action!r:.60}.")
        stepper.choices[0] = action
        observation, info, ending = stepper.step()[0], self._info(), stepper.endings.item()
        if not ending:
            return observation, stepper.rewards.item(), False, False, info
        self._playing, info["ending"], terminated = False, ENDING_NAMES[ending], TERMINATES.item(ending)
        return observation, stepper.rewards.item(), terminated, not terminated, info

    def _info(self) -> dict[str, Any]:
        return {"score": self._stepper.scores.item(), "action_mask": self._stepper.first_mask.copy()}

    def action_masks(self) -> np.ndarray:
        """Which actions are not fatal. None is, for a trapped snake."""
        return self._stepper.masks[0].copy()

    @property
    def game(self) -> Game:
        """A copy of the present game."""
        return self._stepper.game(0)

    def render(self) -> Any:
        return frame(self.game, self.render_mode) if self.render_mode else None

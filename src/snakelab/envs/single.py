"""`snakelab/Snake-v0`, one game."""

import operator
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete

from snakelab.arena.stepper import TERMINATES, EnvOptions, Stepper
from snakelab.envs.frames import METADATA, checked_mode, frame
from snakelab.errors import InputError
from snakelab.game import ENDING_NAMES
from snakelab.play.game import Game


def spaces_of(stepper: Stepper) -> tuple[Box, Discrete]:
    """For one game."""
    return Box(*stepper.bounds, stepper.shape, np.float32), Discrete(stepper.actions)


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
        if seed is not None:
            super().reset(seed=seed)
            self._stepper.seed(seed)
        self._playing = True
        return self._stepper.restart()[0], self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        stepper = self._stepper
        if not self._playing:
            raise ResetNeeded("The game is over, or hasn't begun. Call reset().")
        if not 0 <= operator.index(action) < stepper.actions:
            raise InputError(f"An action must be from 0 to {stepper.actions - 1}, not {action}.")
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

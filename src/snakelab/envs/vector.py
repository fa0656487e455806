"""`snakelab/Snake-v0`, many games in one compiled call."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from snakelab.agents import checked_choices
from snakelab.arena.crew import Crew
from snakelab.arena.stepper import EnvOptions, Stepper
from snakelab.envs.frames import METADATA, checked_mode, frame
from snakelab.envs.single import follow_generator, require_no_options, spaces_of
from snakelab.errors import InputError, require_kind, require_known, require_range
from snakelab.game import ENDING_NAMES
from snakelab.play.game import Game

_DISABLED, _SAME_STEP = AutoresetMode.DISABLED, AutoresetMode.SAME_STEP  # An enum's members are slow to look up.
_FEW_GAMES = 256


def _names(endings: np.ndarray, ended: np.ndarray) -> np.ndarray:
    """Objects are slow to copy, so among many games only those that have ended are looked up."""
    if len(endings) <= _FEW_GAMES:
        return ENDING_NAMES.take(endings)
    names, over = np.empty(len(endings), object), ended.nonzero()[0]
    names.put(over, ENDING_NAMES.take(endings[over]))
    return names


class SnakeVectorEnv(VectorEnv):
    """Game for game, it matches single environments under Gymnasium's SyncVectorEnv.

    `workers` threads share each step, which changes no result. With `copy=False`, every call fills and returns the same
    array of observations.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (As in SnakeEnv.)
    closed = True  # until it is built, since Gymnasium may close one whose options were refused

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        workers: int = 1,
        copy: bool = True,
        **options: Unpack[EnvOptions],
    ) -> None:
        require_known(
            "autoreset mode", [getattr(autoreset_mode, "value", autoreset_mode)], [mode.value for mode in AutoresetMode]
        )
        require_kind(copy, bool, "copy is True or False")
        time_limit = 0 if max_episode_steps in (None, -1) else max_episode_steps or 0
        if max_episode_steps not in (None, -1):
            require_range("max_episode_steps", time_limit, 1, 10**12)
        self.num_envs, self.render_mode = num_envs, checked_mode(render_mode)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self._mode}
        self._stepper = Stepper(num_envs, time_limit, **options)
        self._crew = Crew(self._stepper, workers, time_limit)
        self.single_observation_space, self.single_action_space = spaces_of(self._stepper)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._buffer = None if copy else np.zeros((num_envs, *self._stepper.shape), self._stepper.dtype)
        self._everyone, self._begun, self.closed = np.ones(num_envs, bool), False, False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """`options={"reset_mask": mask}` begins only those games anew."""
        require_no_options(options, ["reset_mask"])
        stepper, mask = self._stepper, (options or {}).get("reset_mask")
        if mask is not None and (getattr(mask, "dtype", None), np.shape(mask)) != (np.dtype(bool), (self.num_envs,)):
            raise InputError(f"reset_mask must be a NumPy array of {self.num_envs} booleans, one for each game.")
        if mask is not None and not self._begun:
            raise ResetNeeded("The first reset must be of every game.")
        follow_generator(self, stepper, isinstance(seed, int | np.integer))
        stepper.seed(seed, mask)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            stepper.generator = self.np_random
        self._begun = True
        observations = stepper.restart(mask, self._buffer)
        return observations, self._info(stepper.scores.copy(), self._everyone if mask is None else mask)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        stepper = self._stepper
        if not self._begun or (self._mode is _DISABLED and stepper.endings.any()):
            raise ResetNeeded("Some games are over, or haven't begun. Call reset().")
        observations, rewards, terminated, truncated, scores, endings = self._crew.step(
            checked_choices(actions, self.num_envs, stepper.actions), self._buffer
        )
        info = self._info(scores, self._everyone)
        if np.count_nonzero(endings):
            ended = endings.astype(bool)
            info["ending"], info["_ending"] = _names(endings, ended), ended
            if self._mode is _SAME_STEP:
                last = np.empty(self.num_envs, object)
                last[ended] = np.fromiter(observations[ended], object)
                info |= {"_score": ended.copy(), "_action_mask": ended.copy()}
                final = {"final_obs": last, "_final_obs": ended.copy(), "final_info": info, "_final_info": ended.copy()}
                stepper.replace_ended(observations)
                info = self._info(np.where(ended, 0, scores), self._everyone) | final
        return observations, rewards, terminated, truncated, info

    def _info(self, scores: np.ndarray, present: np.ndarray) -> dict[str, Any]:
        masks = self._stepper.byte_masks.copy()
        return {"score": scores, "_score": present.copy(), "action_mask": masks, "_action_mask": present.copy()}

    def close_extras(self, **kwargs: Any) -> None:
        self._crew.close()

    def action_masks(self) -> np.ndarray:
        return self._stepper.masks.copy()

    @property
    def games(self) -> tuple[Game, ...]:
        """A copy of each present game."""
        return tuple(map(self._stepper.game, range(self.num_envs)))

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(frame(game, mode) for game in self.games) if mode else None

"""`snakelab/Snake-v0`, many games in one compiled call."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from snakelab.agents import checked_choices
from snakelab.arena.stepper import RESTART, TERMINATES, TRUNCATES, EnvOptions, Stepper
from snakelab.envs.frames import METADATA, checked_mode, frame
from snakelab.envs.single import follow_generator, require_no_options, spaces_of
from snakelab.errors import InputError, require_known, require_range
from snakelab.game import ENDING_NAMES
from snakelab.play.game import Game


class SnakeVectorEnv(VectorEnv):
    """Game for game, it matches single environments under Gymnasium's SyncVectorEnv."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (As in SnakeEnv.)

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[EnvOptions],
    ) -> None:
        require_known(
            "autoreset mode", [getattr(autoreset_mode, "value", autoreset_mode)], [mode.value for mode in AutoresetMode]
        )
        self._time_limit = 0 if max_episode_steps in (None, -1) else max_episode_steps
        if max_episode_steps not in (None, -1):
            require_range("max_episode_steps", max_episode_steps or 0, 1, 10**12)
        self.num_envs, self.render_mode = num_envs, checked_mode(render_mode)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self._mode}
        self._stepper = Stepper(num_envs, self._time_limit or 0, **options)
        self.single_observation_space, self.single_action_space = spaces_of(self._stepper)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._begun = False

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
        return stepper.restart(mask), self._info(np.ones(self.num_envs, bool) if mask is None else mask)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        stepper = self._stepper
        if not self._begun or (self._mode is AutoresetMode.DISABLED and stepper.endings.any()):
            raise ResetNeeded("Some games are over, or haven't begun. Call reset().")
        stepper.choices[:] = checked_choices(actions, self.num_envs, stepper.actions)
        stepper.choices[stepper.endings != 0] = RESTART
        observations = stepper.step()
        rewards, endings, everyone = stepper.rewards.copy(), stepper.endings.copy(), np.ones(self.num_envs, bool)
        info, ended = self._info(everyone), endings != 0
        truncated = TRUNCATES[endings]
        if self._time_limit:  # As under Gymnasium's TimeLimit, a death on the last step also truncates.
            truncated |= stepper.steps >= self._time_limit
        if ended.any():
            info |= {"ending": ENDING_NAMES[endings], "_ending": ended.copy()}
            if self._mode is AutoresetMode.SAME_STEP:
                last = np.full(self.num_envs, None, object)
                for i in np.flatnonzero(ended):
                    last[i] = observations[i].copy()
                info |= {"_score": ended.copy(), "_action_mask": ended.copy()}
                final = {"final_obs": last, "_final_obs": ended.copy(), "final_info": info, "_final_info": ended}
                observations = stepper.restart(ended)
                info = self._info(everyone) | final
        return observations, rewards, TERMINATES[endings], truncated, info

    def _info(self, present: np.ndarray) -> dict[str, Any]:
        scores, masks = self._stepper.scores.copy(), self._stepper.masks.astype(np.int8)
        return {"score": scores, "_score": present.copy(), "action_mask": masks, "_action_mask": present.copy()}

    def action_masks(self) -> np.ndarray:
        return self._stepper.masks.copy()

    @property
    def games(self) -> tuple[Game, ...]:
        """A copy of each present game."""
        return tuple(map(self._stepper.game, range(self.num_envs)))

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(frame(game, mode) for game in self.games) if mode else None

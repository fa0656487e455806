"""Many games as a Stable-Baselines3 VecEnv, which begins a new game in the step that ends the last."""

import time
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from snakelab.agents import checked_choices
from snakelab.arena.stepper import TRUNCATES, EnvOptions, Stepper
from snakelab.envs.frames import METADATA, checked_mode, frame
from snakelab.envs.single import require_no_options, spaces_of
from snakelab.errors import needing_extra
from snakelab.game import ENDING_NAMES

with needing_extra("sb3", "Stable-Baselines3"):
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn


class SnakeVecEnv(VecEnv):
    """`count` games for Stable-Baselines3, with the options of `snakelab/Snake-v0`."""

    def __init__(self, count: int = 1, render_mode: str | None = None, **options: Unpack[EnvOptions]) -> None:
        self.render_mode = checked_mode(render_mode)
        self._stepper = Stepper(count, **options)
        self._start = time.monotonic()
        super().__init__(count, *spaces_of(self._stepper))
        self.metadata = dict(METADATA)

    def reset(self) -> np.ndarray:
        given = self._options
        self._reset_options()
        for options in given:
            require_no_options(options)
        self._stepper.seed(self._seeds)
        self._reset_seeds()
        return self._stepper.restart()

    def step_async(self, actions: np.ndarray) -> None:
        self._stepper.choices[:] = checked_choices(actions, self.num_envs, self._stepper.actions)

    def step_wait(self) -> VecEnvStepReturn:
        stepper = self._stepper
        observations = stepper.step()
        rewards, ended = stepper.rewards.astype(np.float32), stepper.endings != 0
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for i in np.flatnonzero(ended).tolist():
            seconds = round(time.monotonic() - self._start, 6)
            infos[i] = {
                "score": stepper.scores.item(i),
                "ending": ENDING_NAMES[stepper.endings[i]],
                "terminal_observation": observations[i].copy(),
                "TimeLimit.truncated": TRUNCATES.item(stepper.endings[i]),
                "episode": {"r": stepper.batch.returns.item(i), "l": stepper.steps.item(i), "t": seconds},
            }
        if ended.any():
            stepper.replace_ended(observations)
        return observations, rewards, ended, infos

    @property
    def scores(self) -> np.ndarray:
        """Of the games in progress."""
        return self._stepper.scores.copy()

    def action_masks(self) -> np.ndarray:
        return self._stepper.masks.copy()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """The games aren't separate objects, and their one method is `action_masks`."""
        if method_name != "action_masks":
            raise AttributeError(f"A snake's only method is action_masks, not {method_name}.")
        return list(self._stepper.masks[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It reports episodes as a Monitor does, and the library warns unless it is told so."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return [frame(self._stepper.game(i), "rgb_array") for i in range(self.num_envs)]

    def render(self, mode: str | None = None) -> Any:
        if (mode or self.render_mode) == "ansi":
            return "\n".join(str(frame(self._stepper.game(i), "ansi")) for i in range(self.num_envs))
        return super().render(mode)

    def close(self) -> None:
        pass


sb3_env = SnakeVecEnv

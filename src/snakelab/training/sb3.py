"""Stable-Baselines3's PPO and DQN, with that library's defaults, inside the run loop."""

import inspect
import io
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, Population, Rewards
from snakelab.arena.arena import Arena
from snakelab.errors import InputError, require_known
from snakelab.formats.sb3_zip import actor_names, actor_of, with_agent
from snakelab.game import ENDINGS, derive
from snakelab.runs.checkpoint import Checkpoint
from snakelab.senses.catalogue import find_sense
from snakelab.settings import Settings
from snakelab.training.live import UNWATCHED, Live
from snakelab.training.networks import NetworkRecipe
from snakelab.training.trainer import Fraction, Recipe, Round, Trainer, game_metrics, trainer_keys

_NOT_OPTIONS = {"policy", "env", "policy_kwargs", "seed", "device", "verbose", "tensorboard_log"}


class Sb3Settings(Settings):
    kind: Literal["sb3"] = "sb3"
    algorithm: Literal["ppo", "dqn"] = Field("ppo", description="Which of the library's algorithms.")
    games: int = Field(1, ge=1, le=2**16, description="Games played side by side.")
    options: dict[str, bool | int | float] = Field(
        default_factory=dict, description="Numbers for the algorithm's constructor, like trainer.options.gamma=0.95."
    )


class Sb3Recipe(NetworkRecipe):
    editable: ClassVar[tuple[str, ...]] = (*Recipe.editable, "rewards.*", *trainer_keys("games options"))
    unit: ClassVar[str] = "steps"

    rewards: Rewards = Field(default_factory=Rewards)
    trainer: Sb3Settings = Field(default_factory=Sb3Settings)

    def blank_agent(self) -> Agent:
        if self.network.activation not in ("relu", "tanh") or not self.network.bias:
            raise InputError("Stable-Baselines3's networks have biases, and relu or tanh.")
        if self.moves.order or self.moves.exclude != "nothing":
            raise InputError("Stable-Baselines3's PPO and DQN take every action in its own order. For masks, use ppo.")
        if find_sense(self.sense).image:
            raise InputError(f"This recipe trains no CnnPolicy, which the image '{self.sense}' is for. Try 'cells'.")
        return self.blank_network(per_move=False)

    def champion_files(self, champion: Agent, attachment: bytes) -> dict[str, bytes]:
        return {"best.zip": with_agent(attachment, champion)}

    def new_trainer(self, agent: Agent, arena: Arena) -> "Sb3Trainer":
        return Sb3Trainer(self, agent)


class Sb3Trainer(Trainer):
    """It resumes from its weights: the optimiser, the replay buffer and the games begin afresh."""

    def __init__(self, recipe: Sb3Recipe, blank: Agent) -> None:
        self._recipe, self._blank = recipe, blank
        self.spent = {"episodes": 0, "steps": 0}
        self._model = self._new_model()

    def _new_model(self) -> Any:
        from snakelab.envs.sb3 import sb3_env  # It says what to install, so it comes first.

        import stable_baselines3  # isort: skip
        import torch

        recipe, settings = self._recipe, self._recipe.trainer
        algorithm = {"ppo": stable_baselines3.PPO, "dqn": stable_baselines3.DQN}[settings.algorithm]
        numeric = inspect.signature(algorithm).parameters.keys() - _NOT_OPTIONS
        require_known("key in trainer.options", settings.options, numeric)
        view = {"sense": recipe.sense, "relative": recipe.moves.relative, **vars(recipe.world)}
        env = sb3_env(settings.games, rewards=recipe.rewards, **view)
        activation = torch.nn.ReLU if recipe.network.activation == "relu" else torch.nn.Tanh
        shape = {"net_arch": list(recipe.network.hidden), "activation_fn": activation}
        seed = derive(recipe.seed, self.spent["steps"]) % 2**31
        try:
            model = algorithm("MlpPolicy", env, policy_kwargs=shape, seed=seed, device="cpu", **settings.options)
        except (AssertionError, TypeError, ValueError) as error:
            raise InputError(f"Stable-Baselines3 refuses trainer.options: {error}") from error
        model.set_logger(stable_baselines3.common.logger.Logger(None, []))
        model.num_timesteps = self.spent["steps"]
        return model

    def _weights(self) -> dict[str, np.ndarray]:
        """Views of the policy's own tensors."""
        return {name: tensor.numpy() for name, tensor in self._model.policy.state_dict().items()}

    def begin(self, start: Population | None) -> None:
        if start is not None:
            weights, layout = self._weights(), Population.of(self._blank).layout
            tensors = layout.split(start.genes_like(self._blank, "The recipe")[0])
            for index, name in enumerate(actor_names(weights)):
                for part in ("weight", "bias"):
                    weights[f"{name}.{part}"][...] = tensors[f"{index}.{part}"]
            if hasattr(self._model, "q_net_target"):
                self._model.q_net_target.load_state_dict(self._model.q_net.state_dict())

    def advance(self, count: int, fraction: Fraction, live: Live = UNWATCHED) -> Round:
        live.pace.wait()
        model = self._model
        finished: list[dict[str, Any]] = []

        def note_games(variables: dict[str, Any], _: Any) -> bool:
            finished.extend(info for info in variables["infos"] if "episode" in info)
            goes_on = (
                fraction(self.spent) < 1
            )  # As it was before this step, so a rollout that ends here is learned from.
            self.spent = {"episodes": episodes + len(finished), "steps": model.num_timesteps}
            live.rest()
            return goes_on

        def follow_the_budget(*_: int) -> None:
            model._current_progress_remaining = 1 - fraction(self.spent)

        episodes = self.spent["episodes"]
        # The library's schedules span one call of `learn`, and ours must span the run.
        model._update_current_progress_remaining = follow_the_budget
        try:
            model.learn(count, note_games, reset_num_timesteps=False, log_interval=None)
        except Exception as error:
            if isinstance(error, InputError) or not self._recipe.trainer.options:
                raise
            raise InputError(f"Stable-Baselines3 fails with these trainer.options: {error}") from error
        del model._update_current_progress_remaining

        scores = np.array([info["score"] for info in finished], np.int64)
        endings = np.array([ENDINGS[info["ending"]] for info in finished], np.int64)
        metrics = game_metrics(scores, endings, model.env.scores)
        metrics["mean_return"] = float(np.mean([info["episode"]["r"] for info in finished] or 0))
        logged = {name.split("/")[1]: float(value) for name, value in model.logger.name_to_value.items()}
        metrics |= {name: value for name, value in logged.items() if np.isfinite(value)}
        file = io.BytesIO()
        model.save(file)
        return Round(
            actor_of(self._weights(), self._recipe.network.activation).genes, metrics, attachment=file.getvalue()
        )

    def save(self) -> Checkpoint:
        return Checkpoint({**self.spent}, {name: array.copy() for name, array in self._weights().items()})

    def restore(self, checkpoint: Checkpoint) -> None:
        self.spent = {name: checkpoint.facts[name] for name in self.spent}
        self._model = self._new_model()
        checkpoint.fill(self._weights())

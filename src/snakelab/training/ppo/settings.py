"""The settings of PPO. Their defaults, which depend on the board, are in recipes/ppo.toml."""

import tomllib
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from snakelab.errors import InputError
from snakelab.game import Board
from snakelab.senses.window import usual_radius
from snakelab.settings import Settings, changed, dotted
from snakelab.training.trainer import DEFAULTS_KEY, RECIPES, MoreBoards

SHARED_SENSE = "nearby"
_MOST_CELLS = 2**25  # in all the games together: a huge board gets fewer games, with more moves each


class PpoSettings(Settings):
    kind: Literal["ppo"] = "ppo"
    games: int = Field(ge=1, le=2**16, description="Games played side by side.")
    horizon: int = Field(ge=1, le=2**16, description="Moves of each game between updates.")
    minibatch: int = Field(ge=2, le=2**24, description="Moves in each gradient step. It must divide games × horizon.")
    epochs: int = Field(ge=1, le=100, description="Passes over each rollout.")
    subsample: float = Field(
        1, ge=0.01, le=1, description="The share of a minibatch that is worked through, favouring large advantages."
    )
    optimiser: Literal["adam", "muon"] = Field("adam", description="Muon trains the hidden weights, and Adam the rest.")
    learning_rate: float = Field(ge=0, le=1, description="At the start.")
    entropy: float = Field(ge=0, le=10, description="The reward for keeping choices open, at the start.")
    decay: float = Field(
        ge=0, le=1, description="The learning rate and the entropy fall in a straight line to this share of themselves."
    )
    clip: float = Field(ge=0.001, le=10, description="How far one update may change a move's probability, as a ratio.")
    discount: float = Field(ge=0, le=1, description="How much a reward counts for each move that it lies ahead.")
    gae_lambda: float = Field(
        ge=0, le=1, description="How far advantages trust real rewards over the value's estimate."
    )
    value_scale: float = Field(ge=0.001, le=10**6, description="The value is its output times this.")
    value_weight: float = Field(ge=0, le=100, description="The weight of the value's loss.")
    retries: int = Field(ge=0, le=1000, description="How often a game that dies goes back some moves to try again.")
    share_weights: bool = Field(
        False, description="Put every move through the same weights. It needs a sense with a row for each move."
    )
    keep_value: bool = Field(False, description="The champion keeps its value, for search. Shared weights always do.")
    boards: MoreBoards = Field(
        (), max_length=64, description="More boards to train and validate on. They take turns, a rollout each."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.games * self.horizon % self.minibatch:
            raise InputError(
                f"The minibatch, {self.minibatch:,}, must divide games × horizon, {self.games * self.horizon:,}."
            )
        return self


def defaults_for(board: Board, sense: str) -> dict[str, Any]:
    tables = tomllib.loads((RECIPES / "ppo.toml").read_text("utf-8"))[DEFAULTS_KEY]
    flat = board.dimensions == 2
    shared = sense == SHARED_SENSE or not (sense or flat)
    table = "shared" if shared else "deep" if not flat else "small" if board.cells <= 49 else "large"
    values = dotted(tables["all"]) | dotted(tables[table])
    rollout, step_reward = values["trainer.games"] * values["trainer.horizon"], 0 - values.pop("lap_cost") / board.cells
    games = min(values["trainer.games"], 2 ** (_MOST_CELLS // board.size).bit_length() // 2)
    derived = {
        "sense": SHARED_SENSE if shared else f"window:{usual_radius(board)}",
        "moves.relative": flat and (sense or "window").startswith("window"),
        "rewards.nearer": step_reward,
        "rewards.other": step_reward,
        "validation.every": 32 * rollout,
        "validation.games": min(max(100_000 // board.cells, 2), 1000),
    }
    return changed({}, derived | values | {"trainer.games": games, "trainer.horizon": rollout // games})

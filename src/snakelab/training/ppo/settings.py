"""The settings of PPO. Those that a recipe leaves out are chosen to suit the board."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from snakelab.errors import InputError
from snakelab.game.board import Board
from snakelab.senses.window import usual_radius
from snakelab.settings import Settings


class PpoSettings(Settings):
    kind: Literal["ppo"] = "ppo"
    games: int = Field(512, ge=1, le=2**16, description="Games played side by side.")
    horizon: int = Field(64, ge=1, le=2**16, description="Moves of each game between updates.")
    minibatch: int = Field(
        2048, ge=2, le=2**24, description="Moves in each gradient step. It must divide games × horizon."
    )
    epochs: int = Field(1, ge=1, le=100, description="Passes over each rollout.")
    learning_rate: float = Field(0.003, ge=0, le=1, description="Adam's, at the start.")
    entropy: float = Field(0.01, ge=0, le=10, description="The reward for keeping choices open, at the start.")
    decay: float = Field(0.02, ge=0, le=1, description="Those two fall in a straight line to this share of themselves.")
    clip: float = Field(0.2, ge=0.001, le=10, description="How far one update may change a move's chance, as a ratio.")
    discount: float = Field(0.99, ge=0, le=1, description="How much a reward counts for each move that it lies ahead.")
    gae_lambda: float = Field(
        0.9, ge=0, le=1, description="How far advantages trust real rewards over the value's guess."
    )
    value_scale: float = Field(10, ge=0.001, le=10**6, description="The value is its output times this.")
    value_weight: float = Field(0.03, ge=0, le=100, description="The weight of the value's loss.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.games * self.horizon % self.minibatch:
            raise InputError(
                f"The minibatch, {self.minibatch:,}, must divide games × horizon, {self.games * self.horizon:,}."
            )
        return self


def suited_to(board: Board, sense: str) -> dict[str, Any]:
    """Recipe values for a board, found by trials on a few of each size."""
    flat, large = board.dimensions == 2, board.cells > 49
    games = min(512, 2 ** (2**25 // board.size).bit_length() // 2)
    steps = 150_000_000 if flat and large else 30_000_000
    return {
        "sense": f"window:{usual_radius(board)}",
        "moves": {"relative": flat and (sense or "window").startswith("window")},
        "network": {"hidden": [128, 128]},
        "rewards": {"starving": -1, "win": 10, "loss_per_fill": -8},
        "trainer": {"games": games, "horizon": 2**15 // games, "discount": 0.998 if flat and large else 0.99},
        "budget": {"steps": steps},
        "validation": {"every": 2**15 * 32, "games": 200},
    }

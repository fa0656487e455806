"""The settings of PPO. Those that a recipe leaves out are chosen to suit the board."""

from typing import Any, Literal, NamedTuple, Self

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
    optimiser: Literal["adam", "muon"] = Field("adam", description="Muon trains the hidden weights, and Adam the rest.")
    learning_rate: float = Field(0.003, ge=0, le=1, description="At the start.")
    entropy: float = Field(0.01, ge=0, le=10, description="The reward for keeping choices open, at the start.")
    decay: float = Field(0.02, ge=0, le=1, description="Those two fall in a straight line to this share of themselves.")
    clip: float = Field(0.2, ge=0.001, le=10, description="How far one update may change a move's chance, as a ratio.")
    discount: float = Field(0.99, ge=0, le=1, description="How much a reward counts for each move that it lies ahead.")
    gae_lambda: float = Field(
        0.9, ge=0, le=1, description="How far advantages trust real rewards over the value's guess."
    )
    value_scale: float = Field(10, ge=0.001, le=10**6, description="The value is its output times this.")
    value_weight: float = Field(0.03, ge=0, le=100, description="The weight of the value's loss.")
    retries: int = Field(0, ge=0, le=1000, description="How often a game that dies goes back some moves to try again.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.games * self.horizon % self.minibatch:
            raise InputError(
                f"The minibatch, {self.minibatch:,}, must divide games × horizon, {self.games * self.horizon:,}."
            )
        return self


class _Suit(NamedTuple):
    rollout: int  # games × horizon
    most_games: int
    trainer: dict[str, float]
    loss: float  # for dying or starving
    steps: int
    haste: float = 0  # the cost of as many moves as there are cells


_SMALL = _Suit(2**15, 512, {"minibatch": 2048, "discount": 0.998, "gae_lambda": 0.95, "entropy": 0.02}, -1, 24_000_000)
_LARGE = _Suit(
    2**16,
    256,
    {"minibatch": 4096, "discount": 0.9975, "gae_lambda": 0.98, "entropy": 0.03, "value_weight": 0.01},
    -80,
    120_000_000,
    2,
)
_DEEP = _Suit(
    2**16, 1024, {"minibatch": 4096, "discount": 0.99, "gae_lambda": 0.8, "learning_rate": 0.005}, -1, 40_000_000
)
_CELLS_IN_PLAY = 2**25


def suited_to(board: Board, sense: str) -> dict[str, Any]:
    """Recipe values for a board, found by trials on 5x5, 6x6, 10x10, 5^3 and 3^6."""
    flat = board.dimensions == 2
    suit = _DEEP if not flat else _SMALL if board.cells <= 49 else _LARGE
    games = min(suit.most_games, 2 ** (_CELLS_IN_PLAY // board.size).bit_length() // 2)
    return {
        "sense": f"window:{usual_radius(board)}",
        "moves": {"relative": flat and (sense or "window").startswith("window")},
        "network": {"hidden": [128, 128]},
        "rewards": {"death": suit.loss, "starving": suit.loss, "loss_per_fill": -8, "win": 10}
        | dict.fromkeys(("nearer", "other"), 0 - suit.haste / board.cells),
        "trainer": {"games": games, "horizon": suit.rollout // games, **suit.trainer},
        "budget": {"steps": suit.steps},
        "validation": {"every": 32 * suit.rollout, "games": min(max(100_000 // board.cells, 2), 1000)},
    }

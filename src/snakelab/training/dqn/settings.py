"""The settings of deep Q-learning."""

from typing import Literal

from pydantic import Field

from snakelab.settings import Settings


class DqnSettings(Settings):
    kind: Literal["dqn"] = "dqn"
    games: int = Field(256, ge=1, le=2**16, description="Games played side by side.")
    horizon: int = Field(64, ge=1, le=2**16, description="Moves of each game between updates.")
    buffer: int = Field(
        2**18, ge=1, le=2**28, description="The latest moves that are kept for replay, or as many as fit in 256 MB."
    )
    minibatch: int = Field(512, ge=1, le=2**20, description="Replayed moves in each gradient step.")
    gradient_steps: int = Field(32, ge=1, le=2**16, description="In each update.")
    learning_rate: float = Field(0.001, ge=0, le=1, description="Adam's, at the start.")
    decay: float = Field(
        0.3, ge=0, le=1, description="The learning rate falls in a straight line to this share of itself."
    )
    discount: float = Field(0.9, ge=0, le=1, description="How much a reward counts for each move that it lies ahead.")
    n_step: int = Field(
        8, ge=1, le=1000, description="Moves whose real rewards are added up before the target network takes over."
    )
    tau: float = Field(
        1, ge=0, le=1, description="How far the target network moves to the network after an update. 1 copies it."
    )
    epsilon_start: float = Field(0.7, ge=0, le=1, description="The chance of exploring at the start.")
    epsilon_end: float = Field(
        0.7, ge=0, le=1, description="That chance at the end of the budget. It changes in a straight line."
    )
    temperature: float = Field(
        2,
        ge=0.001,
        le=10**9,
        description="In exploring, a move that scores this much less is e times less likely. Very high: all alike.",
    )

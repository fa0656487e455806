"""How a decider's outputs become a move."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.errors import InputError
from snakelab.game import MOVE_NAMES, Board
from snakelab.settings import Listed, Settings


class Moves(Settings):
    """The move with the largest output is made. Of equals, the first in `order`."""

    order: Annotated[tuple[Literal["up", "right", "down", "left"], ...], Listed] = Field(
        (), description="The move of each output, in 2-D. Empty: the actions in their own order."
    )
    relative: bool = Field(False, description="The outputs are left, ahead and right instead (2-D only).")
    exclude: Literal["nothing", "reversal", "fatal"] = Field(
        "nothing", description="Moves that are never chosen. 'fatal' earns the assist label 'mask'."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.order and self.relative:
            raise InputError("Relative moves are always left, ahead and right. Set moves.order=[] with them.")
        if self.order and sorted(self.order) != sorted(MOVE_NAMES):
            raise InputError("The order must name up, right, down and left, once each.")
        return self

    def options(self, board: Board) -> np.ndarray:
        """For each heading, the action of each output."""
        if self.relative or self.order:
            board.require_flat("A choice of moves by name (moves.order or moves.relative)")
        if self.relative:
            return (np.arange(4)[:, None] + np.array([1, 0, -1])) % 4
        order = [MOVE_NAMES.index(name) for name in self.order] or range(board.actions)
        return np.tile(order, (board.actions, 1))


def checked_choices(actions: Any, count: int, choices: int) -> np.ndarray:
    """A user's actions for `count` games."""
    actions = np.asarray(actions)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise InputError(f"Expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}.")
    if actions.min() < 0 or actions.max() >= choices:
        raise InputError(f"An action must be from 0 to {choices - 1}.")
    return actions

"""How a decider's outputs become a move."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from snakelab.errors import InputError, require_kind
from snakelab.game import MOVE_NAMES, Board
from snakelab.settings import Listed, Settings

_TURNS = {"left": 1, "ahead": 0, "right": -1}  # what each adds to the heading


class Moves(Settings):
    """The move with the largest output is made. Of equals, the first in `order`."""

    order: Annotated[tuple[Literal["up", "right", "down", "left", "ahead"], ...], Listed] = Field(
        (), description="The move of each output, in 2-D. Empty: the actions in their own order."
    )
    relative: bool = Field(
        False, description="The outputs are left, ahead and right instead, or those in the order given (2-D only)."
    )
    exclude: Literal["nothing", "reversal", "fatal"] = Field(
        "nothing", description="Moves that are never chosen. 'fatal' earns the assist label 'mask'."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = tuple(_TURNS) if self.relative else MOVE_NAMES
        if self.order and sorted(self.order) != sorted(names):
            kind = "relative moves" if self.relative else "moves"
            raise InputError(f"The order of {kind} must name {', '.join(names)}, once each.")
        return self

    @classmethod
    def named(cls, order: str | Sequence[str]) -> "Moves":
        """From the move of each output, like "up,right,down,left" or "ahead,right,left"."""
        require_kind(order, str | list | tuple, "The moves are a list of names")
        return cls.parse({"order": order, "relative": "ahead" in order}, prefix="moves")

    def options(self, board: Board) -> np.ndarray:
        """For each heading, the action of each output."""
        if self.relative or self.order:
            board.require_flat("A choice of moves by name (moves.order or moves.relative)")
        if self.relative:
            return (np.arange(4)[:, None] + [_TURNS[name] for name in self.order or _TURNS]) % 4
        order = [MOVE_NAMES.index(name) for name in self.order] or range(board.actions)
        return np.tile(order, (board.actions, 1))


def checked_choices(actions: Any, count: int, choices: int) -> np.ndarray:
    """A user's actions for `count` games, as a new array of int64."""
    try:
        actions = np.asarray(actions)
    except ValueError:  # Its rows differ in length.
        actions = np.empty(0, object)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise InputError(f"Expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}.")
    unsigned = actions.astype(
        np.uint64
    )  # A negative one becomes huge. `argmax` takes a fifth as long as `max` to call.
    if unsigned[unsigned.argmax()] >= choices:
        raise InputError(f"An action must be from 0 to {choices - 1}.")
    return unsigned.view(np.int64)

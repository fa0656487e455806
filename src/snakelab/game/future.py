"""Terrain for searches that count on the body moving on."""

from typing import NamedTuple

import numpy as np

from snakelab.game.position import NEVER, NONE, Position
from snakelab.jit import compiled


@compiled
class Future(NamedTuple):
    """The board after some planned moves, as terrain in which the body goes on retreating."""

    game: Position
    planned: np.ndarray  # [cell] the number of the planned move that enters it, or 0
    moves: int
    length: int
    heading: int
    goal: int  # a cell, or NONE for any that the body now covers: from there it can follow its own trail

    def last_entered(self, cell: int) -> int:
        """When the head last entered a cell, in moves from the real present."""
        if self.planned[cell]:
            return self.planned[cell]
        return -self.game.age(cell) if self.game.is_body(cell) else -NEVER

    def allows(self, cell: int, action: int, distance: int) -> bool:
        rules = self.game.rules
        no_reversing = rules.ignores_reversal or (rules.reversal_fatal and self.length > 1)
        if distance == 1 and no_reversing and action == self.game.board.opposite(self.heading):
            return False
        return self.moves + distance - self.last_entered(cell) >= self.length + rules.tail_fatal

    def is_goal(self, cell: int) -> bool:
        return self.moves - self.last_entered(cell) < self.length if self.goal == NONE else cell == self.goal

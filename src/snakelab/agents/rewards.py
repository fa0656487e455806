"""Rewards: one setting for every environment and every trainer that learns from them."""

from typing import NamedTuple

from pydantic import Field

from snakelab.game import Ending, Games
from snakelab.jit import compiled
from snakelab.settings import Settings

_MOST = 10**6


@compiled
class RewardTable(NamedTuple):
    food: float
    win: float
    death: float
    starving: float
    loss_per_fill: float
    nearer: float
    other: float

    def earn(self, games: Games, i: int, action: int) -> float:
        """Tick game `i`, and return the move's reward."""
        game = games.at(i)
        snake, shaped, axis, before = game.snake, self.nearer != self.other, 0, 0
        if shaped:
            axis = game.effect(action) % len(game.board.shape)
            before = abs(game.food_offset(axis))
        games.tick(i, action)
        if game.has_crashed() or snake.ending == Ending.STARVED.value:
            loss = self.starving if snake.ending == Ending.STARVED.value else self.death
            return loss + self.loss_per_fill * snake.length / len(game.board.open_cells)
        if snake.hunger == 0:
            return self.food + self.win * (snake.ending == Ending.WON.value)
        return self.nearer if shaped and abs(game.food_offset(axis)) < before else self.other


class Rewards(Settings):
    """A move earns one of food, death, starving, nearer and other."""

    food: float = Field(1, ge=-_MOST, le=_MOST, description="For eating.")
    win: float = Field(0, ge=-_MOST, le=_MOST, description="More, for the food that fills the board.")
    death: float = Field(-1, ge=-_MOST, le=_MOST, description="For hitting a wall or the body.")
    starving: float = Field(0, ge=-_MOST, le=_MOST, description="For the move on which it starves.")
    loss_per_fill: float = Field(
        0, ge=-_MOST, le=_MOST, description="More for dying or starving, times the share of the board that is filled."
    )
    nearer: float = Field(
        0, ge=-_MOST, le=_MOST, description="For a move that shortens the Manhattan distance to the food."
    )
    other: float = Field(0, ge=-_MOST, le=_MOST, description="For any other move.")

    def reward_table(self) -> RewardTable:
        return RewardTable(**{name: float(value) for name, value in self})


class Critic(Settings):
    """What a network's value stands for: times `scale`, it is the sum of these rewards to come, discounted."""

    rewards: Rewards
    discount: float = Field(ge=0, le=1)
    scale: float = Field(gt=0, le=_MOST)

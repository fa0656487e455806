"""The one batch stepper: many games that are told their moves. The environments and RL trainers all use it."""

import math
from typing import NamedTuple

import numpy as np

from snakelab.agents import Moves, Rewards, RewardTable
from snakelab.errors import InputError, require_range
from snakelab.game import Games, Position, World, branch
from snakelab.jit import compiled, scratch
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Sensor

MAX_GAMES = 2**20
MAX_CELLS = 2**29  # in all games together


@compiled
class Batch(NamedTuple):
    games: Games
    sensor: Sensor
    memories: np.ndarray  # [i] the sensor's
    options: np.ndarray  # [heading, choice] its action
    reward_table: RewardTable
    series: np.ndarray  # [i] the key under which its games are numbered
    numbers: np.ndarray  # [i] the number of its next game
    returns: np.ndarray  # [i] the rewards of its game so far

    def at(self, i: int) -> Position:
        return self.games.at(i)

    def restart(self, i: int) -> None:
        self.games.begin(i, branch(self.series[i], self.numbers[i]))
        self.numbers[i] += 1
        self.returns[i] = 0

    def act(self, i: int, choice: int) -> float:
        reward = self.reward_table.earn(self.games, i, self.options[self.at(i).snake.heading, choice])
        self.returns[i] += reward
        return reward

    def sense(self, i: int, out: np.ndarray) -> None:
        self.sensor.observe(self.at(i), self.memories[i], out)


def new_batch(world: World, count: int, sense: str, moves: Moves, rewards: Rewards) -> Batch:
    """Its games begin at `restart`, once their series are set."""
    require_range("The number of games at once", count, 1, MAX_GAMES)
    board, found = world.board, find_sense(sense, moves.relative)
    fitted = found.fit(board)
    if count * max(board.size, math.prod(found.shape(board, fitted))) > MAX_CELLS:
        raise InputError(f"{count:,} games on {board} are past the limit of {MAX_CELLS:,} cells or inputs in all.")
    games = world.games(count)
    # Rings are a power of two apart. If their fronts kept in step, they would all compete for a few lines of the cache.
    games.state.column("front")[:] = np.random.default_rng(0).integers(games.state.rings.shape[1], size=count)
    return Batch(
        games=games,
        sensor=fitted.sensor,
        memories=scratch((count, fitted.memory), np.int64),
        options=moves.options(board),
        reward_table=rewards.reward_table(),
        series=scratch(count, np.int64),
        numbers=scratch(count, np.int64),
        returns=scratch(count, np.float64),
    )


def tensors_of(batch: Batch) -> dict[str, np.ndarray]:
    """Views of every array that playing changes."""
    own = {f"batch.{name}": getattr(batch, name) for name in ("memories", "series", "numbers", "returns")}
    return batch.games.state.tensors("games") | own

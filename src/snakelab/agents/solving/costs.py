"""What a step of a route costs, beyond its time: terms that keep the free space compact, so that later food is near.

They were tuned by benchmarks/costs.py, and bear on speed alone: with any costs, the solver wins.
"""

import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents.solving.paths import LONG_AGO, Step
from snakelab.game import WALL, Board, Position, streets
from snakelab.jit import compiled, scratch

_WRONG_WAY = 4


class Cost(IntEnum):
    WALLS = 0  # for each beside the place
    BODY = 1  # for each segment beside it
    YOUTH = 2  # for each of those, by how long it will stay
    CORNERS = 3  # for each diagonal that is blocked
    STRAIGHT = 4
    WRONG_WAY = 5  # against a one-way street
    VACATED = 6  # the tail has only just left the place
    ALWAYS = 7
    OUTSKIRTS = 8  # by the squared distance from the middle of the free space
    EDGE = 9  # the same from the middle of the board


_COUNT = len(Cost)


@compiled
class Costs(NamedTuple):
    weights: np.ndarray  # each term on an empty board; each on a full one; and the guess at a step still to come
    now: np.ndarray  # [term] at the present fill
    ground: np.ndarray  # [place] the part that depends on the place alone
    streets: np.ndarray  # [place, action]
    sides: np.ndarray  # [place, n] its neighbours
    around: np.ndarray  # [place, 8] its sides and corners in turn; empty above 2-D

    def survey(self, game: Position) -> None:
        board, snake, now = game.board, game.snake, self.now
        fill = snake.length / len(board.open_cells)
        for term in range(_COUNT):
            now[term] = self.weights[term] * (1 - fill) + self.weights[_COUNT + term] * fill
        for place in range(len(self.ground)):
            self.ground[place] = now[Cost.ALWAYS.value]
        for axis in range(len(board.shape)):
            centre = np.float32((board.shape[axis] - 1) / 2)
            total = centre * len(self.ground)
            for age in range(snake.length):
                total -= board.coordinates[game.segment(age), axis]
            middle = np.float32(total / (len(self.ground) - snake.length))
            scale = np.float32(1 / (centre * centre * len(board.shape)))
            outskirts, edge = scale * now[Cost.OUTSKIRTS.value], scale * now[Cost.EDGE.value]
            for place in range(len(self.ground)):
                along = np.float32(board.coordinates[place, axis])
                self.ground[place] += outskirts * (along - middle) ** 2 + edge * (along - centre) ** 2

    def charge(self, entered: np.ndarray, step: Step, action: int, oldest: int, length: int) -> float:
        """For going on from `step`, if the body that eats the food will be what is entered from time `oldest` on."""
        place, now = self.sides[step.place, action], self.now
        walls, body, youth, corners = 0, -1, oldest - step.time, 0  # The neck doesn't count.
        for other in self.sides[place]:
            if other == WALL:
                walls += 1
            elif entered[other] >= oldest:
                body += 1
                youth += entered[other] - oldest
        for index in range(1, self.around.shape[1], 2):
            other = self.around[place, index]
            corners += other == WALL or entered[other] >= oldest
        lasting = (
            self.ground[place]
            + now[Cost.WALLS.value] * walls
            + now[Cost.BODY.value] * body
            + now[Cost.YOUTH.value] * youth / length
            + now[Cost.CORNERS.value] * corners
            + now[Cost.STRAIGHT.value] * (action == step.action)
            + now[Cost.VACATED.value] * (entered[place] != LONG_AGO)
        )
        wrong_way = _WRONG_WAY * now[Cost.WRONG_WAY.value] * (not self.streets[step.place, action])
        return lasting * (step.time + 1 - oldest) / length + wrong_way

    def guess(self, moves: int) -> float:
        return self.weights[2 * _COUNT] * moves


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def tuning_for(board: Board) -> dict[str, Any]:
    """The table of costs.toml that suits a board."""
    if board.dimensions > 2:
        return _tables()["deep"]
    return _tables()["odd" if any(side % 2 for side in board.shape) else "small" if board.size < 200 else "large"]


def new_costs(board: Board, sides: np.ndarray) -> Costs:
    around, tuning = np.empty((board.size, 0), np.int32), tuning_for(board)
    if board.dimensions == 2:
        beside = board.graph.neighbours
        corners = np.where(beside == WALL, WALL, beside[beside, [1, 2, 3, 0]])
        around = np.stack([beside, corners], axis=2).reshape(board.size, 8).astype(np.int32)
    weights = np.array([*tuning["empty"], *tuning["full"], tuning["guess"]], np.float32)
    return Costs(weights, scratch(_COUNT, np.float32), scratch(board.size, np.float32), streets(board), sides, around)

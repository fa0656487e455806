"""What a step of a route costs, beyond its time: terms that keep the free space compact, so that later food is near.

They were tuned by benchmarks/costs.py, and bear on speed alone: with any costs, the solver wins.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.paths import LONG_AGO
from snakelab.agents.solving.surroundings import Surroundings
from snakelab.agents.solving.tuning import tuning_for
from snakelab.game import Board, Position
from snakelab.jit import by_address, compiled, scratch

TERMS = 17
(
    WALLS,  # for each beside the cell
    BODY,  # for each segment beside it
    YOUTH,  # for each of those, by how long it will stay
    CORNERS,  # for each diagonal that is blocked
    STRAIGHT,
    WRONG_WAY,  # against a one-way street
    VACATED,  # the tail has only just left the cell
    ALWAYS,
    OUTSKIRTS,  # by the squared distance from the middle of the free space
    EDGE,  # the same from the middle of the board
    CUT,  # it parts the free cells around it
    DEAD_END,  # it passes by a free cell that has one other way out
    WAIT,  # for each move that is spent waiting for the tail
    GUESS,  # at the cost of each move still to come
    PINCH,  # for each passage one cell wide that it leaves, by how long that will last
    NARROWS,  # the same for two cells wide
    LANDING,  # by how much longer the body will touch a wall
) = range(TERMS)


@compiled
@by_address
class Costs(NamedTuple):
    weights: np.ndarray  # each term on an empty board, and then each on a full one
    now: np.ndarray  # [term] at the present fill
    ground: np.ndarray  # [cell] the part that depends on the cell alone
    places: np.ndarray  # [axis, cell] its coordinate, from -1 to 1

    def survey(self, game: Position, near: Surroundings) -> None:
        snake, now, ground, places = game.snake, self.now, self.ground, self.places
        fill = snake.length / len(game.board.open_cells)
        for term in range(TERMS):
            now[term] = self.weights[term] * (1 - fill) + self.weights[TERMS + term] * fill
        always, walls, corners = now[ALWAYS], now[WALLS], now[CORNERS]
        for cell in range(len(ground)):
            ground[cell] = always + walls * near.walls[0, cell] + corners * near.walls[1, cell]
        outskirts, edge = np.float32(now[OUTSKIRTS] / len(places)), np.float32(now[EDGE] / len(places))
        for axis in range(len(places)):
            total = 0.0
            for age in range(snake.length):
                total -= places[axis, game.segment(age)]
            middle = np.float32(total / (len(ground) - snake.length))
            for cell in range(len(ground)):
                along = places[axis, cell]
                ground[cell] += outskirts * (along - middle) * (along - middle) + edge * along * along

    def lasting(self, near: Surroundings, cell: int, neck: int, oldest: int, share: float) -> float:
        """For filling a cell, if the body that eats the food will be what is entered from time `oldest` on.

        `neck` is when the cell before it was entered, and `share` one over the length.
        """
        entered, now = near.entered, self.now
        body, youth, corners, pinch, narrows = -1, oldest - neck, 0, 0, 0
        for action in range(near.rays.shape[1]):
            first = entered[near.rays[cell, action, 0]] - oldest
            second = entered[near.rays[cell, action, 1]] - oldest
            third = entered[near.rays[cell, action, 2]] - oldest
            corners += entered[near.rays[cell, action, 3]] >= oldest
            body += first >= 0
            youth += first * (first >= 0)
            pinch += second * ((first < 0) & (second >= 0))
            narrows += third * ((first < 0) & (second < 0) & (third >= 0))
        wall_time = entered[len(self.ground)]
        landing = near.by_wall[cell] * (neck - (wall_time if wall_time > oldest else oldest))
        return (
            self.ground[cell]
            + now[BODY] * body
            + now[CORNERS] * corners
            + now[VACATED] * (entered[cell] != LONG_AGO)
            + share * (now[YOUTH] * youth + now[PINCH] * pinch + now[NARROWS] * narrows + 8 * now[LANDING] * landing)
        )


def new_costs(board: Board) -> Costs:
    tuning, graph = tuning_for(board), board.graph
    places = np.ascontiguousarray((2 * graph.coordinates / (graph.shape - 1) - 1).T, np.float32)
    weights = np.array([*tuning["empty"], *tuning["full"]], np.float32)
    return Costs(weights, scratch(TERMS, np.float32), scratch(board.size, np.float32), places)

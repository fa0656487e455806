"""How a body and the free cells lie, as a table of counts that is the same size on every board."""

from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.routes import InTime
from snakelab.agents.solving.surroundings import Surroundings, second_least
from snakelab.game import NOWHERE, WALL, Board, Position, Search, new_search
from snakelab.jit import by_address, compiled, outlined, scratch

BANDS = 7
"""Cells are counted by how soon they are free: band 0 is free now, and the body is cut into the rest, tail first."""

# The rows of the table of counts. Each has a column for each band.
_WALLS = 0  # 3 rows: cells by the walls beside them
_EXITS = 3  # 4 rows: cells by the neighbours that are free before they are, or with them
_TOUCHING = 7  # a row for each band: pairs of cells side by side, but for links of the body
_FOLDS = 14  # 4 rows: such pairs of segments, by how far apart they are along the body
_ALONG, _AGAINST = 18, 19  # such pairs that move the same way, and opposite ways
_DISTANCE, _OUTSKIRTS, _EDGE = 20, 21, 22  # sums of distances: from the head, and squared from two middles
_BY_HEAD, _BY_TAIL = 23, 24  # their neighbours
_WRONG_WAY = 25
_RINGS = 26  # free cells by their distance from the head, in place of their band
_REACH = 27  # sums of the free cells' distances: by their exits, and then squared
_WHOLE = 28  # 2 rows about the board and the length, and then how long free cells will stay dead ends
INPUTS = 30 * BANDS


@compiled
@by_address
class Layout(NamedTuple):
    near: Surroundings
    ground: np.ndarray  # [cell, 2] the walls beside it, and its squared distance from the middle of the board
    stays: np.ndarray  # [cell + 3] the moves until the tail leaves it; 0 if it is free. See `Surroundings` for the rest
    bands: np.ndarray  # [cell]
    headings: np.ndarray  # [cell] the action by which the head entered it
    from_head: Search
    counts: np.ndarray  # [row, band]
    inputs: np.ndarray  # the same memory, flat

    @outlined
    def describe(self, game: Position, body: np.ndarray, length: int) -> None:
        """Write the counts for a body, which is listed from the head back."""
        board, stays, bands, headings, counts = game.board, self.stays, self.bands, self.headings, self.counts
        neighbours, size, distances = board.neighbours, len(bands), self.from_head.distance
        actions, free, side = neighbours.shape[1], size - length, np.sqrt(size)
        for index in range(INPUTS):
            self.inputs[index] = 0
        for cell in range(size):
            stays[cell] = bands[cell] = 0
        for age in range(length):
            cell, behind, heading = body[age], body[age + (age + 1 < length)], 0
            band = 1 + int((BANDS - 1) * np.sqrt((length - age - 0.5) / length))
            for action in range(actions):
                heading = action if neighbours[behind, action] == cell else heading
            stays[cell], bands[cell], headings[cell] = length - age, band, heading
            counts[_WRONG_WAY, band] += behind != cell and not self.near.streets[behind, heading]
        head = body[0] + 0  # An int64, as in the search for routes, so that both are compiled as one.
        self.from_head.run(neighbours, head, InTime(stays, -1, 0 - game.rules.tail_fatal), None)

        for cell in range(size):
            stay, band, exits = stays[cell], bands[cell], 0
            for action in range(actions):
                other = neighbours[cell, action]
                if other != WALL and (stays[other] < stay - 1 or stays[other] == 0):
                    exits += 1
                    counts[_TOUCHING + bands[other], band] += 1
                    if stays[other]:
                        apart, turn = stay - stays[other], headings[cell] - headings[other]
                        counts[_FOLDS + (apart > 3) + (apart > 7) + (apart > free + 7), band] += 1
                        counts[_ALONG, band] += turn == 0
                        counts[_AGAINST, band] += 4 * turn * turn == actions * actions
            exits = exits if exits < 3 else 3
            distance = (length if distances[cell] == NOWHERE else distances[cell]) / side
            counts[_WALLS + int(self.ground[cell, 0]), band] += 1
            counts[_EXITS + exits, band] += 1
            counts[_DISTANCE, band] += distance
            counts[_EDGE, band] += self.ground[cell, 1]
            if stay == 0:
                ring = int(3.5 * np.sqrt(distance))
                counts[_RINGS, ring if ring < BANDS else BANDS - 1] += side / free
                counts[_REACH, exits] += distance * side / free
                counts[_REACH, 4] += distance * distance * side / free
                if exits < 2 and distances[cell] != 1:
                    shut = second_least(stays, self.near.sides, np.int64(cell))
                    counts[_WHOLE + 1, 4 + exits] += shut / free
                    counts[_WHOLE + 1, 6] += shut * shut / (free * size)
        for axis in range(len(board.shape)):
            total = 0
            for cell in range(size):
                total += board.coordinates[cell, axis] * (stays[cell] == 0)
            middle = total / free
            for cell in range(size):
                offset = board.coordinates[cell, axis] - middle
                counts[_OUTSKIRTS, bands[cell]] += offset * offset / size
        for end in range(2):
            cell = body[end * (length - 1)]
            for action in range(actions):
                other = neighbours[cell, action]
                if other != WALL:
                    counts[_BY_HEAD + end, bands[other]] += 1
        tail = distances[body[length - 1]]
        counts[_REACH, 5], counts[_REACH, 6] = tail / side, tail == NOWHERE
        counts[_WHOLE, 0], counts[_WHOLE, 1], counts[_WHOLE, 2] = length / size, 1 / free, 1 / length
        counts[_WHOLE, 3], counts[_WHOLE, 4], counts[_WHOLE, 5] = 1 / side, game.rules.tail_fatal, board.wrap
        counts[_WHOLE, 6], counts[_WHOLE + 1, 0], counts[_WHOLE + 1, 1] = size % 2, actions, free % 2
        counts[_WHOLE + 1, 2] = size % 2 * (1 - 2 * (body[0] % 2))  # whether the head is of the corners' colour
        counts[_WHOLE + 1, 3] = self.ground[0, 1]  # how long and thin the board is


def new_layout(board: Board, near: Surroundings) -> Layout:
    graph, size = board.graph, board.size
    walls = (graph.neighbours == WALL).sum(axis=1)
    offsets = graph.coordinates - (graph.shape - 1) / 2
    ground = np.column_stack([(walls - walls.min()).clip(max=2), (offsets**2).sum(axis=1) / size]).astype(np.float32)
    stays, (bands, headings) = scratch(size + 3, np.int32), scratch((2, size), np.int32)
    stays[size:] = size
    counts = scratch((INPUTS // BANDS, BANDS), np.float32)
    return Layout(near, ground, stays, bands, headings, new_search(size), counts, counts.ravel())

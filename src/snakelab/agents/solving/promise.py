"""The part of the solver that its promise rests on: a cycle that holds the body, and the route along it.

A cycle holds a body if it passes the segments in order, from the tail to the head. The cell after the head is then
free or the tail's, and a move there keeps the order, whether it eats or not. Where the tail's cell is fatal, the
segments must also come one straight after another, so that the head meets the tail only on a full board.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from snakelab.agents.solving.cover import adjoins
from snakelab.agents.solving.tour import tour_of
from snakelab.game import NONE, WALL, Board, Position
from snakelab.jit import by_address, compiled, outlined, read_only, record_dtype, scratch

LONGEST_START = 4
_FREE_MOVES = 2


class Standing:
    proven: int  # 1 while the invariant holds
    moves: int  # of the route
    made: int  # of those


@compiled
@by_address
class Promise(NamedTuple):
    tours: np.ndarray  # [tour, cell] the next one, or NONE: images of the board's tour
    ranks: np.ndarray  # [tour, cell] its place in that tour, or NONE
    lap: int  # the cells of a tour
    cycle: np.ndarray  # [cell] the next one; NONE for the spare
    route: np.ndarray  # [n] the cells to enter, up to the food
    trail: np.ndarray  # [n] a short body from its tail, and then the cells of an opening
    standing: np.ndarray  # [1] a Standing

    @outlined
    def open(self, game: Position) -> None:
        """Bring a short snake onto a tour: try every way to make two moves and then go along one."""
        standing, length, tours = self.standing[0], game.snake.length, len(self.tours)
        attempts = tours * game.board.neighbours.shape[1] ** _FREE_MOVES if length <= LONGEST_START and self.lap else 0
        tour, moves = 0, NONE
        for attempt in range(attempts):
            tour = attempt % tours
            moves = self.try_opening(game, tour, attempt // tours)
            if moves != NONE:
                break
        standing.proven, standing.moves, standing.made = moves != NONE, max(moves, 0), 0
        for index in range(moves):
            self.route[index] = self.trail[length + index]
        for cell in range(len(self.cycle)):  # Even a tour that doesn't hold the body is a start for `Cover.mend`.
            self.cycle[cell] = self.tours[tour, cell]

    def try_opening(self, game: Position, tour: int, choices: int) -> int:
        """The moves after which a tour holds the body, or NONE. The digits of `choices` are the first actions."""
        trail, neighbours, lap = self.trail, game.board.neighbours, self.lap
        length, strict = game.snake.length, game.rules.tail_fatal
        for age in range(length):
            trail[length - 1 - age] = game.segment(age)
        for moves in range(_FREE_MOVES + length + 1):
            end, span = length + moves, 0
            head = trail[end - 1]
            eats = head == game.snake.food
            tail = moves - eats
            behind = self.ranks[tour, trail[tail]]
            for index in range(tail, end):
                rank = self.ranks[tour, trail[index]]
                span, behind = span + (lap if rank == NONE else (rank - behind) % lap), rank
            if span < (end - tail if strict else lap):
                return moves
            choices, action = divmod(choices, neighbours.shape[1])
            ahead = neighbours[head, action] if moves < _FREE_MOVES else self.tours[tour, head]
            blocked = eats | (ahead == WALL) | (ahead == NONE)
            for index in range(moves + 1 - strict, end):
                blocked |= trail[index] == ahead
            if blocked:
                break
            trail[end] = ahead
        return NONE

    @outlined
    def follow(self, game: Position) -> None:
        """Add to the route, which is empty or an opening, the way along the cycle to the food.

        Food on the spare is taken in place of a twin that the tail has left, and that becomes the spare. The last
        food is taken from the first cell beside it.
        """
        standing, snake, cycle, neighbours = self.standing[0], game.snake, self.cycle, game.board.neighbours
        opening, food, last = standing.moves, snake.food, snake.length + 1 == len(game.board.open_cells)
        cell = self.route[opening - 1] if opening else snake.head
        while cell != food:
            ahead = cycle[cell]
            if (last or cycle[food] == NONE) and adjoins(neighbours, food, cell):
                if last:
                    ahead = food
                elif adjoins(neighbours, food, np.int64(cycle[ahead])):
                    stays = game.is_body(ahead) * (snake.length - game.age(ahead))
                    if standing.moves >= (opening + snake.length if opening else stays):
                        cycle[food], cycle[cell] = cycle[ahead], food
                        cycle[ahead], ahead = NONE, food
            self.route[standing.moves] = cell = ahead
            standing.moves += 1

    def take(self, backwards: np.ndarray, moves: int) -> None:
        """Change to a route, which is listed from the food back. `cycle` must be its cycle by now."""
        standing = self.standing[0]
        standing.proven, standing.moves, standing.made = 1, moves, 0
        for index in range(moves):
            self.route[index] = backwards[moves - 1 - index]


@lru_cache(maxsize=8)
def _images(board: Board) -> tuple[np.ndarray, np.ndarray]:
    """The tour and its mirror image, both ways round. Between them they run straight along every wall.

    On the smallest wrapping boards a start can be a ring with one way out, so there the tour is also shifted.
    """
    tour, cells = tour_of(board), np.arange(board.size).reshape(board.shape)
    shifts = np.ndindex(board.shape) if board.wrap and board.size <= 2 * LONGEST_START else [0]
    images = [np.flip(cells), *(np.roll(cells, shift, tuple(range(cells.ndim))) for shift in shifts)][::-1]
    orders = [image.ravel()[tour][::sense] for image in images for sense in (1, -1)]
    tours, ranks = np.full((2, len(orders), board.size), NONE, np.int32)
    for index, order in enumerate(orders):
        tours[index, order], ranks[index, order] = np.roll(order, -1), np.arange(len(order))
    return read_only(tours), read_only(ranks)


def new_promise(board: Board) -> Promise:
    cycle, route = scratch(board.size, np.int32), scratch(2 * (board.size + LONGEST_START), np.int32)
    trail, standing = scratch(2 * LONGEST_START + _FREE_MOVES + 1, np.int32), scratch(1, record_dtype(Standing))
    return Promise(*_images(board), len(tour_of(board)), cycle, route, trail, standing)

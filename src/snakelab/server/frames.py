"""Boards and games as the browser draws them."""

from collections import deque

import numpy as np

from snakelab.game.board import WALL, Board
from snakelab.game.match import Match
from snakelab.render.slices import flat_steps
from snakelab.server.messages import EMPTY, FOOD, BoardInfo, Frame


def board_info(board: Board) -> BoardInfo:
    return BoardInfo(
        name=board.name,
        shape=list(board.shape),
        wrap=board.wrap,
        obstacles=list(board.obstacles),
        cells=board.cells,
        flat_steps=flat_steps(board.shape),
    )


class Mirror:
    """Knows what the browser has of one game. A frame costs as much as has changed since the last."""

    def __init__(self, game: Match) -> None:
        self._game, self._position, self._snake = game, game.state.at(0), game.state.snakes[0, 0]
        self._body: deque[int] = deque()
        self._clock = int(self._snake["clock"]) - game.length
        self._serial = 0
        self._food: int | None = None
        self._to: list[int] | None = None

    def frame(self) -> Frame:
        game, snake, board = self._game, self._snake, self._position.board
        advanced, length, head = int(snake["clock"]) - self._clock, game.length, int(snake["head"])
        self._clock, self._serial = self._clock + advanced, self._serial + advanced
        fresh = self._position.ring.take(snake["front"] - np.arange(min(advanced, length))[::-1], mode="wrap").tolist()

        changes = {self._body.popleft(): EMPTY for _ in range(len(self._body) + len(fresh) - length)}
        food = None if game.ending == "won" else int(snake["food"])
        if food != self._food and self._food is not None:
            changes[self._food] = EMPTY
        changes |= {cell: serial for serial, cell in enumerate(fresh, self._serial - len(fresh) + 1)}
        if food != self._food and food is not None:
            changes[food] = FOOD
        self._body.extend(fresh)
        self._food = food

        to = [0 if cell == WALL else cell - head for cell in board.neighbours[head].tolist()]
        unchanged, self._to = to == self._to, to
        return Frame.model_construct(
            cells=[number for change in changes.items() for number in change],
            score=game.score,
            step=game.steps,
            ending=game.ending,
            to=None if unchanged else to,
            fatal=game.fatal_bits,
            food=game.food_offsets,
        )


def still(game: Match) -> Frame:
    return Mirror(game).frame()

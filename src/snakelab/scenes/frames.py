"""Boards and games as the browser draws them."""

from collections import deque

from snakelab.game import WALL, Board
from snakelab.play.game import Game
from snakelab.scenes.messages import EMPTY, FOOD, BoardInfo, Frame


def board_info(board: Board) -> BoardInfo:
    return BoardInfo(
        name=board.name,
        shape=list(board.shape),
        wrap=board.wrap,
        obstacles=list(board.obstacles),
        cells=board.cells,
    )


def neighbour_offsets(game: Game) -> list[int]:
    head = game.head_cell
    return [0 if cell == WALL else cell - head for cell in game.games.board.neighbours[head].tolist()]


class FrameWriter:
    """Knows what the browser has of one game. A frame costs as much as has changed since the last."""

    def __init__(self) -> None:
        self._body: deque[int] = deque()
        self._moves: int | None = None  # that had advanced the head, at the last frame
        self._serial = 0
        self._food: int | None = None
        self._to: list[int] | None = None

    def frame(self, game: Game) -> Frame:
        moves, length, food = game.steps - (game.ending in ("wall", "body")), game.length, game.food_cell
        advanced = length if self._moves is None else moves - self._moves
        self._moves, self._serial = moves, self._serial + advanced
        fresh = game.newest_cells(min(advanced, length))[::-1].tolist()
        changes = {self._body.popleft(): EMPTY for _ in range(len(self._body) + len(fresh) - length)}
        if food != self._food and self._food is not None:
            changes[self._food] = EMPTY
        changes |= {cell: serial for serial, cell in enumerate(fresh, self._serial - len(fresh) + 1)}
        if food != self._food and food is not None:
            changes[food] = FOOD
        self._body.extend(fresh)
        self._food = food

        to = neighbour_offsets(game)
        unchanged, self._to = to == self._to, to
        return Frame.model_construct(
            cells=[number for change in changes.items() for number in change],
            score=game.score,
            step=game.steps,
            heading=game.heading,
            ending=game.ending,
            to=None if unchanged else to,
            fatal=game.fatal_bits,
            food=game.food_offsets,
        )


def still(game: Game) -> Frame:
    return FrameWriter().frame(game)

"""Games as pictures and GIFs."""

import io
import math
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw, ImageFont

from snakelab.errors import InputError
from snakelab.game import Board
from snakelab.play.game import Game
from snakelab.play.record import Record
from snakelab.render import palette
from snakelab.render.slices import GAP, tiling
from snakelab.render.video import write_gif
from snakelab.render.words import status

MAX_FRAMES = 900
_MAX_GIF_PIXELS = 300_000_000  # in all frames together, which bounds the time and the file
_MAX_SIDE = 8192
_SIDE = 480
_MARGIN, _CAPTION = 12, 26
_WAYS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_FRUIT, _FACE = 16, 17


def _stamps(cell: int) -> np.ndarray:
    """Masks of one cell: a segment with each set of arms, which has a bit for each of the ways; a fruit; a face."""
    images = [Image.new("1", (cell, cell)) for _ in range(_FACE + 1)]
    pens, inset = [ImageDraw.Draw(image) for image in images], cell // 8

    def box(inset: int, way: Any = (0, 0)) -> list[int]:
        reach = cell * np.array(way)[::-1]
        return [*(inset + np.minimum(reach, 0)), *(cell - max(inset, 1) + np.maximum(reach, 0))]

    for arms in range(_FRUIT):
        for way in [(0, 0), *(way for bit, way in enumerate(_WAYS) if arms >> bit & 1)]:
            pens[arms].rounded_rectangle(box(inset, way), cell // 4, 1)
    (pens[_FRUIT].ellipse if cell > 3 else pens[_FRUIT].rectangle)(box(cell // 6), 1)
    pens[_FACE].rounded_rectangle(box(inset // 2), cell // 3, 1)
    return np.array([np.asarray(image) for image in images])


class Still(NamedTuple):
    """What a picture shows of a game."""

    body: np.ndarray
    food: int | None
    caption: str

    @classmethod
    def of(cls, game: Game) -> "Still":
        return cls(game.body_cells, game.food_cell, status(game))


class Painter:
    """Draws the games of one board. Given `room`, a width and a height, its cells are as large as fit in that."""

    def __init__(self, board: Board, caption: bool = True, room: tuple[int, int] | None = None) -> None:
        tiles = tiling(board.shape)
        if max(tiles.shape) > _MAX_SIDE:
            raise InputError(f"{board} is too large to draw: the limit is {_MAX_SIDE:,} cells across.")
        usual = min(_SIDE * (2 if board.dimensions > 2 else 1) // max(tiles.shape), 40)
        self._cell = cell = max(min(room[0] // tiles.shape[1], room[1] // tiles.shape[0]) if room else usual, 1)
        self._font = ImageFont.load_default(14) if caption else None
        rows, columns = np.nonzero(tiles != GAP)
        self._places = np.empty((board.size, 2), int)  # [cell] its row and column in the picture
        self._places[tiles[rows, columns]] = np.stack([rows, columns], axis=1)
        self._tiles, self._stamps = tiles.shape, _stamps(cell)

        ground = np.where(np.isin(tiles, board.obstacles), palette.STONE, palette.FLOOR)
        pixels = np.where(tiles == GAP, palette.BACKGROUND, ground).astype(np.uint8).repeat(cell, 0).repeat(cell, 1)
        if cell >= 8:
            pixels[::cell] = pixels[:, ::cell] = palette.BACKGROUND
        right = max(_MARGIN, 280 - pixels.shape[1]) if caption else _MARGIN
        self._ground = np.pad(pixels, ((_MARGIN, _MARGIN + _CAPTION * caption), (_MARGIN, right)))
        self.pixels = self._ground.size

    def draw(self, game: Game) -> Image.Image:
        return self.draw_still(Still.of(game))

    def middle_of(self, cell: int) -> np.ndarray:
        """Where it is in `draw_board`'s picture, as shares of the width and the height."""
        return ((self._places[cell] + 0.5) / self._tiles)[::-1]

    def draw_board(self, still: Still) -> Image.Image:
        """With no margin or caption."""
        height, width = (side * self._cell for side in self._tiles)
        return self.draw_still(still).crop((_MARGIN, _MARGIN, _MARGIN + width, _MARGIN + height))

    def draw_still(self, still: Still) -> Image.Image:
        pixels, cell, (rows, columns) = self._ground.copy(), self._cell, self._tiles
        floor = pixels[_MARGIN : _MARGIN + rows * cell, _MARGIN : _MARGIN + columns * cell]
        tiles = sliding_window_view(floor, (cell, cell), writeable=True)[::cell, ::cell]

        def stamp(places: np.ndarray, shapes: np.ndarray | int, colours: np.ndarray | int) -> None:
            where = tuple(places.T)
            tiles[where] = np.where(self._stamps[shapes], np.asarray(colours, np.uint8)[..., None, None], tiles[where])

        if still.food is not None:
            stamp(self._places[still.food], _FRUIT, palette.FRUIT)
        places = self._places.take(still.body, axis=0)
        # Each segment reaches to the ones before and after it, where they are beside it in the picture.
        wide = columns + 1  # so that the end of a row isn't beside the start of the next
        steps, arms = np.diff(places[:, 0] * wide + places[:, 1]), np.zeros(len(places), int)
        for bit, way in enumerate(_WAYS @ (wide, 1)):
            arms[:-1] |= (steps == way) << bit
            arms[1:] |= (steps == -way) << bit
        stamp(places, arms, palette.shade(np.arange(len(places)), len(places)))
        stamp(places[0], _FACE, palette.FACE)
        image = Image.fromarray(pixels)
        image.putpalette(palette.COLOURS.tobytes())
        pen = ImageDraw.Draw(image)
        if self._font:
            pen.text((_MARGIN, image.height - _CAPTION - 2), still.caption, palette.TEXT, self._font)
        return image


def gif_of_record(record: Record, speed: float) -> tuple[bytes, Game]:
    positions = record.replay()
    gif = gif_of(next(positions), lambda _, count: deque(islice(positions, count), 0), speed, len(record.moves))
    deque(positions, 0)  # A replay checks itself at its end.
    return gif


def gif_of(game: Game, advance: Callable[[Game, int], object], speed: float, moves: int = 0) -> tuple[bytes, Game]:
    """Play a game out with `advance`, at `speed` moves a second. A long one skips moves, to fit in MAX_FRAMES.

    Unless its `moves` are known, every second frame is dropped whenever there are too many. The game is returned too.
    """
    painter = Painter(game.board)
    room = min(MAX_FRAMES, max(_MAX_GIF_PIXELS // painter.pixels, 2))
    stride, stills = max(math.ceil(moves / room), math.ceil(speed / 50)), [Still.of(game)]
    while not game.over and not 0 < moves <= game.steps:
        if len(stills) > room and len(stills) % 2:
            stride, stills = 2 * stride, stills[::2]
        advance(game, stride)
        stills.append(Still.of(game))
    delay = max(round(100 * min(stride / speed, max(1 / speed, 0.04))), 2) * 10
    file, durations = io.BytesIO(), [delay] * (len(stills) - 1) + [2500]
    write_gif(file, palette.COLOURS, zip(map(painter.draw_still, stills), durations, strict=True))
    return file.getvalue(), game

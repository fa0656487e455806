"""Games as pictures and GIFs."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from snakelab.errors import InputError
from snakelab.game.board import Board
from snakelab.game.match import Match
from snakelab.game.record import Record
from snakelab.render import palette
from snakelab.render.slices import GAP, tiling
from snakelab.render.words import status

MAX_FRAMES = 900
_MAX_GIF_PIXELS = 300_000_000  # in all frames together, since Pillow holds them all
_MAX_SIDE = 8192
_SIDE = 480
_MARGIN, _CAPTION = 12, 26


class Painter:
    """Draws the games of one board."""

    def __init__(self, board: Board, caption: bool = True) -> None:
        tiles = tiling(board.shape)
        if max(tiles.shape) > _MAX_SIDE:
            raise InputError(f"{board} is too large to draw: the limit is {_MAX_SIDE:,} cells across.")
        self._cell = cell = min(max(_SIDE * (2 if board.dimensions > 2 else 1) // max(tiles.shape), 1), 40)
        self._font = ImageFont.load_default(14) if caption else None
        rows, columns = np.nonzero(tiles != GAP)
        self._corners = np.empty((board.size, 2), int)
        self._corners[tiles[rows, columns]] = np.stack([columns, rows], axis=1) * cell + _MARGIN

        ground = np.where(np.isin(tiles, board.obstacles), palette.STONE, palette.FLOOR)
        pixels = np.where(tiles == GAP, palette.BACKGROUND, ground).astype(np.uint8).repeat(cell, 0).repeat(cell, 1)
        if cell >= 8:
            pixels[::cell] = pixels[:, ::cell] = palette.BACKGROUND
        right = max(_MARGIN, 280 - pixels.shape[1]) if caption else _MARGIN
        self._ground = Image.fromarray(np.pad(pixels, ((_MARGIN, _MARGIN + _CAPTION * caption), (_MARGIN, right))))
        self._ground.putpalette(palette.COLOURS.tobytes())
        self.pixels = math.prod(self._ground.size)

    def draw(self, game: Match) -> Image.Image:
        image, cell = self._ground.copy(), self._cell
        pen, inset = ImageDraw.Draw(image), cell // 8

        def box(corner: np.ndarray, inset: int) -> list[int]:
            return [*(corner + inset), *(corner + cell - max(inset, 1))]

        if game.food is not None:
            food = self._corners[np.ravel_multi_index(game.food, game.board.shape)]
            (pen.ellipse if cell > 3 else pen.rectangle)(box(food, inset=cell // 6), palette.FRUIT)
        corners = self._corners[game.body_cells]
        # Each segment reaches to the one before it, where that is beside it in the picture.
        joined = np.abs(np.diff(corners, axis=0, prepend=corners[:1])).sum(axis=1, keepdims=True) == cell
        others = np.where(joined, np.roll(corners, 1, axis=0), corners)
        boxes = np.hstack([np.minimum(corners, others) + inset, np.maximum(corners, others) + cell - max(inset, 1)])
        shades = palette.shade(np.arange(game.length), game.length)
        for bounds, colour in zip(boxes[::-1].tolist(), shades[::-1].tolist(), strict=True):
            pen.rounded_rectangle(bounds, cell // 4, colour)
        pen.rounded_rectangle(box(corners[0], inset=inset // 2), cell // 3, palette.FACE)
        if self._font:
            pen.text((_MARGIN, image.height - _CAPTION - 2), status(game), palette.TEXT, self._font)
        return image


def gif_of(record: Record, speed: float) -> bytes:
    """`speed` is in moves a second. A long game skips moves, so that it fits in MAX_FRAMES."""
    painter = Painter(record.board)
    room = min(MAX_FRAMES, max(_MAX_GIF_PIXELS // painter.pixels, 2))
    stride = max(math.ceil(len(record.moves) / room), math.ceil(speed / 50))
    frames = [painter.draw(game) for game in record.replay() if game.steps % stride == 0 or game.over]
    delay = max(round(100 * min(stride / speed, max(1 / speed, 0.04))), 2) * 10
    file, durations = io.BytesIO(), [delay] * (len(frames) - 1) + [2500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True)
    return file.getvalue()

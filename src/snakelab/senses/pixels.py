"""The sense `cells` as a small colour image, for networks that were designed for Atari's screens."""

import math
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from snakelab.errors import InputError, require_range
from snakelab.game import Board, Position
from snakelab.jit import compiled
from snakelab.jit.intrinsics import copy_within
from snakelab.senses.cells import fit_cells
from snakelab.senses.sense import CellNames, Fitted, Sense, Sensor
from snakelab.senses.square import EMPTY, WALL
from snakelab.senses.window import MAX_RADIUS

_CHANNELS = ("red", "green", "blue")
_COLOURS = ((0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255))  # of empty, food, body, wall and head
_SCALE = 4  # pixels along a cell's side
_MAX_SIDE = 128
# The network of Mnih et al. (2015), which is CnnPolicy's, sees patches of 36 pixels, 8 apart. It can't take a smaller
# image, and is blind to whatever is left over past its last patch.
_PATCH, _STRIDE = 36, 8


@compiled
class Pixels(NamedTuple):
    cells: Sensor
    kept: int  # the words of the memory that are its own; what it observes goes after them
    sources: np.ndarray  # [row, column] a pixel's cell's place in the memory, where the frame has the last
    repeats: np.ndarray  # [row] whether it is the same as the one above
    colours: np.ndarray  # [channel, content]
    frame: int  # its content

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        self.cells.observe(game, memory, memory[self.kept :])
        memory[len(memory) - 1] = self.frame
        height, width = self.sources.shape
        for channel in range(len(self.colours)):
            for row in range(height):
                start = (channel * height + row) * width
                if self.repeats[row]:
                    copy_within(out, start - width, start, width)
                else:
                    for column in range(width):
                        out[start + column] = self.colours[channel, memory[self.sources[row, column]]]


@lru_cache(maxsize=16)
def _fit(radius: int | None, relative: bool, board: Board) -> Fitted:
    board.require_flat("The sense 'pixels'")
    cells = fit_cells(radius, relative, board)
    if max(cells.shape) > _MAX_SIDE:
        raise InputError(f"The sense 'pixels' takes sides of up to {_MAX_SIDE} cells. Give a radius, like pixels:5.")
    count = math.prod(cells.shape)
    sources = np.arange(count, dtype=np.int32).reshape(cells.shape).repeat(_SCALE, axis=0).repeat(_SCALE, axis=1)
    margins = [(max(_PATCH - side, (_PATCH - side) % _STRIDE) // 2,) * 2 for side in sources.shape]
    sources = np.pad(sources, margins, constant_values=count)
    repeats = np.diff(sources, axis=0, prepend=-1).any(axis=1) == 0
    colours = np.array(_COLOURS, np.uint8).T.copy()
    sensor = Pixels(cells.sensor, cells.memory, cells.memory + sources, repeats, colours, EMPTY if board.wrap else WALL)
    names, shape = CellNames(Board(shape=sources.shape), _CHANNELS), (len(_CHANNELS), *sources.shape)
    return Fitted(sensor, names, cells.memory + count + 1, bounds=(0, 255), shape=shape, patch=cells.patch)


@cache
def _variant(radius: int | None, relative: bool) -> Sense:
    if radius is not None:
        require_range("The radius", radius, 1, MAX_RADIUS)
    name, part = ("pixels", "The whole board") if radius is None else (f"pixels:{radius}", "The square around the head")
    summary = f"{part} as a small image: red food, green body, blue wall, white head."
    return Sense(name, summary, partial(_fit, radius, relative), variant=_variant, dtype=np.uint8, image=True)


SENSE = _variant(None, False)

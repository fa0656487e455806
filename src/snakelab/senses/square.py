"""The square of cells around the head, read a row at a time from a picture of the board.

A picture has two bits for each place, and a margin along its last two axes: walls, or on a wrapping board the cells
of the other side. So each row of a square is a run of adjacent places, wherever the head is. Where the square turns
with the snake there is a picture for each heading. Each game keeps its pictures in its memory, and a move changes them
in a few places.
"""

import math
from typing import NamedTuple

import numpy as np

from snakelab.errors import InputError
from snakelab.game import NONE, Board, Position
from snakelab.jit import compiled
from snakelab.jit.intrinsics import trailing_zeros
from snakelab.jit.packed import PER_BYTE, PER_WORD, RUN, unpack
from snakelab.senses.window import frames

EMPTY, FOOD, BODY, WALL, HEAD = range(5)

_MAX_PLACES = 2**25
# The memory begins with the clock of the position that it shows, that position's food, and a bit for each region of
# the pictures that shows only walls. A new game wipes only the others, so a short one on a huge board stays cheap.
_CLOCK, _FOOD, _CLEAN, _HEADER = range(4)
_REGION_BITS, _LEAST_REGION = 6, 6  # as powers of two: the most regions, and the fewest words in one


@compiled
class Square(NamedTuple):
    walls: np.ndarray  # [word] the memory of an empty board
    firsts: np.ndarray  # [cell] where its entries begin in `places`
    places: np.ndarray  # [n] where the pictures show each cell
    corners: np.ndarray  # [turn, cell] the first place of the square around it, in the first plane
    strides: np.ndarray  # [turn] the bytes from a row to the next
    planes: np.ndarray  # [plane, axis] from the head, plus the radius, along the axes before the last two
    parts: np.ndarray  # [axis, coordinate plus the radius] what it adds to a place; `outside` past the edge
    echoes: np.ndarray  # [turn, n] the other inputs that show the head, on a small wrapping board
    outside: int  # the start of a plane of walls
    side: int
    area: int  # the inputs of one plane
    region: int  # its words, as a power of two
    relative: bool

    def observe(self, game: Position, memory: np.ndarray, out: np.ndarray) -> None:
        self.follow(game, memory)
        head, turn = game.snake.head, game.snake.heading if self.relative else 0
        corner, inputs = self.corners[turn, head], len(self.planes) * self.area
        if len(self.planes) == 1:
            self.read(memory, turn, corner, out, 0, inputs)
        else:
            for plane in range(len(self.planes)):
                start = 0
                for axis in range(self.planes.shape[1]):
                    start += self.parts[axis, game.board.coordinates[head, axis] + self.planes[plane, axis]]
                self.read(memory, turn, min(start, self.outside) + corner, out, plane * self.area, inputs)
        out[inputs >> 1] = HEAD
        for index in range(self.echoes.shape[1]):
            out[self.echoes[turn, index]] = HEAD

    def read(self, memory: np.ndarray, turn: int, corner: int, out: np.ndarray, index: int, inputs: int) -> None:
        """One plane, to `out[index:]`. A run may be longer than its row, and the next writes over what is too much."""
        byte, skip, stride, end = corner >> 2, corner & 3, self.strides[turn], index + self.area
        if self.side <= RUN:
            while index < end:
                unpack(memory, byte, skip, out, index, inputs - index)
                byte, index = byte + stride, index + self.side
        while index < end:
            for column in range(0, self.side, RUN):
                unpack(memory, byte + (column >> 2), skip, out, index + column, inputs - index - column)
            byte, index = byte + stride, index + self.side

    def follow(self, game: Position, memory: np.ndarray) -> None:
        """Bring the memory up to date with the body and the food."""
        snake = game.snake
        if memory[_CLOCK] == snake.clock - 1:
            if snake.vacated != NONE:
                self.flip(memory, snake.vacated, BODY)
            self.flip(memory, snake.head, BODY)
        elif memory[_CLOCK] != snake.clock:
            self.wipe(memory)
            for age in range(snake.length):
                self.flip(memory, game.segment(age), BODY)
        memory[_CLOCK] = snake.clock
        if memory[_FOOD] != snake.food + 1:
            if memory[_FOOD]:
                self.flip(memory, memory[_FOOD] - 1, FOOD)
            self.flip(memory, snake.food, FOOD)
            memory[_FOOD] = snake.food + 1

    def flip(self, memory: np.ndarray, cell: int, content: int) -> None:
        entry, end = self.firsts[cell], self.firsts[cell + 1]
        while entry < end:
            place = self.places[entry]
            memory[place >> 5] ^= content << 2 * (place & 31)
            memory[_CLEAN] &= ~(1 << (place >> 5 >> self.region))
            entry += 1

    def wipe(self, memory: np.ndarray) -> None:
        drawn = ~memory[_CLEAN]
        while drawn:
            first = trailing_zeros(drawn) << self.region
            for word in range(max(first, _HEADER), min(first + (1 << self.region), len(self.walls))):
                memory[word] = self.walls[word]
            drawn &= drawn - 1
        memory[_FOOD], memory[_CLEAN] = 0, -1


def _turned(grid: np.ndarray, frame: np.ndarray) -> np.ndarray:
    return grid.transpose(frame[:, 0])[tuple(slice(None, None, sign) for sign in frame[:, 1])]


def square_of(board: Board, radius: int, relative: bool) -> Square:
    side, leading, turns = 2 * radius + 1, board.shape[:-2], frames(board, relative)
    plane = math.prod(length + 2 * radius for length in board.shape[-2:])
    if len(turns) * math.prod(leading) * plane > _MAX_PLACES:
        raise InputError(f"With a margin of {radius}, {board} is past the limit of {_MAX_PLACES:,} cells for a square.")

    numbers = np.arange(board.size, dtype=np.int32).reshape(board.shape)
    edges = {"mode": "wrap"} if board.wrap else {"constant_values": NONE}
    shown: list[np.ndarray] = [np.full(_HEADER * PER_WORD, NONE, np.int32)]  # [place] its cell, or NONE for a wall
    corners, strides = np.empty((len(turns), board.size), np.int32), []
    for turn, frame in enumerate(turns):
        grid = _turned(numbers, frame)
        height, width = grid.shape[-2:]
        stride = math.ceil((width + 2 * radius) / PER_BYTE) * PER_BYTE
        margins = [(0, 0)] * len(leading) + [(radius, radius), (radius, stride - width - radius)]
        picture = np.pad(grid, margins, **edges)
        corners[turn, grid] = sum(map(len, shown)) + np.add.outer(np.arange(height) * stride, np.arange(width))
        strides.append(stride // PER_BYTE)
        shown.append(picture.ravel())
    outside = len(shown[1])
    spare = outside // math.prod(leading) * bool(leading) + PER_WORD
    cells = np.concatenate([*shown, np.full(spare + -(sum(map(len, shown)) + spare) % PER_WORD, NONE, np.int32)])

    is_open = np.zeros(board.size + 1, bool)  # The last is for NONE.
    is_open[board.graph.open_cells] = True
    places = np.flatnonzero(is_open[cells]).astype(np.int32)
    walls = np.packbits((~is_open[cells]).repeat(2), bitorder="little").view(np.int64)

    along, sides = np.arange(-radius, max(leading, default=0) + radius), np.array(leading, int)[:, None]
    parts = along % sides * (outside // sides.cumprod(axis=0))
    offsets = np.indices((side,) * board.dimensions).reshape(board.dimensions, -1).T
    periods = [_turned(numbers, frame).shape if board.wrap else side for frame in turns]
    heads = [np.flatnonzero(((offsets - radius) % period == 0).all(axis=1)) for period in periods]
    return Square(
        walls=walls,
        firsts=np.bincount(cells[places] + 1, minlength=board.size + 1).cumsum(dtype=np.int32),
        places=places[np.argsort(cells[places], kind="stable")],
        corners=corners,
        strides=np.array(strides),
        planes=offsets[:: side**2, :-2].copy(),
        parts=np.where(board.wrap | (along % sides == along), parts, outside),
        echoes=np.array([each[each != len(offsets) // 2] for each in heads]),
        outside=outside,
        side=side,
        area=side**2,
        region=max((len(walls) - 1).bit_length() - _REGION_BITS, _LEAST_REGION),
        relative=relative,
    )

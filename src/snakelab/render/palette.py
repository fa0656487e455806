"""The colours of a board, shared by the terminal and by pictures. Head, body and food differ in lightness too."""

import numpy as np

from snakelab.game import EMPTY, FOOD, HEAD, OBSTACLE

SHADES = 32
BACKGROUND, FLOOR, STONE, FRUIT, FACE, TEXT, FIRST_SHADE = range(7)
"""Places in COLOURS. The body runs through the SHADES from FIRST_SHADE, from neck to tail."""

COLOURS = np.array(
    [
        (15, 20, 30),
        (30, 39, 55),
        (100, 112, 134),
        (255, 159, 67),
        (236, 253, 255),
        (203, 213, 225),
        *np.linspace((56, 214, 200), (58, 98, 214), SHADES),
    ],
    np.uint8,
)


def shade(age: np.ndarray, length: int) -> np.ndarray:
    return FIRST_SHADE + age * SHADES // max(length, 8)


def colours_of(cells: np.ndarray, length: int) -> np.ndarray:
    """The place in COLOURS for each value of `Game.cells`."""
    kinds = [cells == OBSTACLE, cells == FOOD, cells == EMPTY, cells == HEAD]
    return np.select(kinds, [STONE, FRUIT, FLOOR, FACE], shade(cells - HEAD, length))

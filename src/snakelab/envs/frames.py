"""What the environments' `render` returns."""

from functools import lru_cache
from typing import Any

import numpy as np

from snakelab.errors import unknown
from snakelab.game.board import Board
from snakelab.game.match import Match
from snakelab.render.board_text import board_text
from snakelab.render.picture import Painter
from snakelab.render.words import status

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 10}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


@lru_cache(maxsize=2)
def _painter(board: Board) -> Painter:
    return Painter(board, caption=False)


def frame(game: Match, mode: str) -> str | np.ndarray:
    if mode == "ansi":
        return f"{board_text(game)}\n{status(game)}\n"
    return np.array(_painter(game.board).draw(game).convert("RGB"))

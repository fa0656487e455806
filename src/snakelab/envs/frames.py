"""What the environments' `render` returns."""

from functools import lru_cache
from typing import Any

import numpy as np

from snakelab.errors import require_known
from snakelab.game import Board
from snakelab.play.game import Game
from snakelab.render.board_text import board_text
from snakelab.render.picture import Painter
from snakelab.render.words import status

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 10}


def checked_mode(mode: str | None) -> str | None:
    require_known("render mode", [] if mode is None else [mode], RENDER_MODES)
    return mode


@lru_cache(maxsize=2)
def _painter(board: Board) -> Painter:
    return Painter(board, caption=False)


def frame(game: Game, mode: str) -> str | np.ndarray:
    if mode == "ansi":
        return f"{board_text(game)}\n{status(game)}\n"
    return np.array(_painter(game.board).draw(game).convert("RGB"))

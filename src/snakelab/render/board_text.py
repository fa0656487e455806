"""A game in the terminal."""

import numpy as np
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from snakelab.play.game import Game
from snakelab.render import palette
from snakelab.render.slices import GAP, tiling
from snakelab.render.words import status

_RGB = [f"rgb({red},{green},{blue})" for red, green, blue in palette.COLOURS.tolist()]
_MARKS = {palette.BACKGROUND: "  ", palette.FLOOR: " .", palette.STONE: " #", palette.FRUIT: " *", palette.FACE: " @"}


def _colours(game: Game) -> np.ndarray:
    tiles = tiling(game.board.shape)
    return np.where(tiles == GAP, palette.BACKGROUND, palette.colours_of(game.cells.ravel()[tiles], game.length))


def _plain(colours: np.ndarray) -> str:
    return "\n".join("".join(_MARKS.get(colour, " o") for colour in row).rstrip() for row in colours.tolist())


def board_text(game: Game) -> str:
    """The board without colour: @ is the head, o the body, * the food and # an obstacle."""
    return _plain(_colours(game))


class BoardView:
    """The position at the time it is made. It shrinks to half size, and then follows the head, to fit the screen."""

    def __init__(self, game: Game, title: str, note: str = "") -> None:
        self._colours = _colours(game)
        self._title, self._footer = Text(title, "bold"), Text.assemble(status(game), ("\n" + note, "dim"))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self._title
        rows, columns = max(console.height - 5, 2), max(options.max_width // 2, 2)
        if console.color_system is None or console.no_color:
            yield Text(_plain(self._around_head(rows, columns) if console.is_terminal else self._colours), no_wrap=True)
        elif self._colours.shape[0] <= rows and self._colours.shape[1] <= columns:
            for row in self._colours.tolist():
                yield from (Segment("  ", Style.parse(f"on {_RGB[colour]}")) for colour in row)
                yield Segment.line()
        else:
            shown = self._around_head(2 * rows, 2 * columns)
            shown = np.pad(shown, ((0, len(shown) % 2), (0, 0))).tolist()
            for upper, lower in zip(shown[::2], shown[1::2], strict=True):
                yield from (
                    Segment("▀", Style.parse(f"{_RGB[a]} on {_RGB[b]}")) for a, b in zip(upper, lower, strict=True)
                )
                yield Segment.line()
        yield self._footer

    def _around_head(self, rows: int, columns: int) -> np.ndarray:
        head, size = np.argwhere(self._colours == palette.FACE)[0], np.array([rows, columns])
        top, left = np.minimum(head - size // 2, self._colours.shape - size).clip(min=0)
        return self._colours[top : top + rows, left : left + columns]

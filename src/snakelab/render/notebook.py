"""What a notebook's cell shows of a game and of results."""

import io

from rich.color import parse_rgb_hex
from rich.console import Console, RenderableType
from rich.terminal_theme import TerminalTheme

from snakelab.arena.ranking import Ranking
from snakelab.arena.report import Report
from snakelab.play.game import Game
from snakelab.render.picture import Painter
from snakelab.render.results import comparison_view, report_view

_WIDTH = 110
# A terminal's eight colours, in shades that show on white and on black.
_SHADES = ("#777777", "#d55e00", "#009e73", "#b8860b", "#3d7fe0", "#cc79a7", "#12a8a0", "#999999")
_THEME = TerminalTheme((255, 255, 255), (0, 0, 0), [parse_rgb_hex(shade[1:]) for shade in _SHADES])
_FORMAT = '<pre style="white-space: pre; overflow-x: auto; line-height: 1.3">{code}</pre>'


def as_html(view: RenderableType) -> str:
    """The terminal's own tables, in the notebook's text colour."""
    console = Console(file=io.StringIO(), width=_WIDTH, record=True, force_jupyter=False, legacy_windows=False)
    console.print(view)
    return console.export_html(theme=_THEME, code_format=_FORMAT, inline_styles=True)


def game_png(game: Game) -> bytes:
    file = io.BytesIO()
    Painter(game.board).draw(game).save(file, "PNG")
    return file.getvalue()


def report_html(report: Report) -> str:
    return as_html(report_view(report))


def ranking_html(ranking: Ranking) -> str:
    """Games are paired only within a world, so each has its own table."""
    worlds = dict.fromkeys(report.world for report in ranking)
    *others, last = [[each for each in ranking if each.world == world] for world in worlds] or [[]]
    return "".join(map(as_html, [*map(comparison_view, others), comparison_view(last, ranking.failures)]))

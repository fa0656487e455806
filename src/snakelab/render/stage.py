"""The picture of a film: a board, a learning curve and their captions, each redrawn only when it changes."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from PIL import Image, ImageDraw, ImageFont

from snakelab.files import printable
from snakelab.game import Board
from snakelab.render import palette
from snakelab.render.picture import Painter, Still
from snakelab.render.slices import tiling
from snakelab.render.video import SIZE
from snakelab.runs.milestones import Milestone

Box = tuple[int, int, int, int]  # left, top, right, bottom
Colour = tuple[int, ...]

_INKS = palette.BACKGROUND, palette.FLOOR, palette.FACE, palette.TEXT, palette.FRUIT, palette.FIRST_SHADE
_PAPER, _GRID, _BRIGHT, _PLAIN, _ACCENT, _CURVE = (tuple(palette.COLOURS[ink].tolist()) for ink in _INKS)
_DIM, _FAINT = (148, 163, 184), (72, 102, 176)
_BLENDS = np.concatenate([np.linspace(ink, _PAPER, 16) for ink in (_BRIGHT, _PLAIN, _DIM, _ACCENT, _CURVE, _FAINT)])
_DISTINCT = np.linalg.norm(_BLENDS[:, None] - palette.COLOURS, axis=2).min(axis=1) > 12
COLOURS = np.concatenate([palette.COLOURS, _BLENDS[_DISTINCT]]).astype(np.uint8)
"""A board's, and the blends at the edges of letters and lines. Pillow would confuse those that are too alike."""

_FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_TITLE, _SUBTITLE, _FOOTNOTE = (40, 20, 1240, 62), (40, 62, 1240, 88), (40, 686, 1240, 708)
_SMALLEST_TEXT = 14
_SMALLEST_CELL = 6  # in pixels, for the head and the food to be seen without rings
_WIDE = 2.4  # times its height, from which a board gets larger cells above the curve than beside it


class _Layout(NamedTuple):
    board: Box
    status: Box
    heading: Box
    remark: Box
    curve: Box


_BESIDE = _Layout(
    (40, 102, 580, 642), (40, 646, 580, 680), (630, 102, 1240, 154), (630, 154, 1240, 188), (620, 200, 1250, 680)
)
_ABOVE = _Layout(
    (40, 102, 1240, 342), (40, 346, 1240, 380), (40, 470, 540, 522), (40, 522, 540, 556), (560, 390, 1250, 680)
)


class Titles(NamedTuple):
    """The words that stay for the whole film."""

    title: str
    subtitle: str
    footnote: str


class Stage:
    """`image` is the picture as it stands. Stages share nothing, so films can be made on several threads."""

    def __init__(self, board: Board, titles: Titles, rows: Sequence[Mapping[str, Any]], unit: str) -> None:
        high, wide = tiling(board.shape).shape
        self._layout = layout = _ABOVE if wide > _WIDE * high else _BESIDE
        self._painter = Painter(board, caption=False, room=_size(layout.board))
        self._ringed = min(np.divide(_size(layout.board), (wide, high))) < _SMALLEST_CELL
        self._fonts: dict[tuple[int, bool], ImageFont.FreeTypeFont] = {}
        self.image = Image.new("RGB", SIZE, _PAPER)
        self._pen = ImageDraw.Draw(self.image)
        self._write(_TITLE, titles.title, 32, _BRIGHT, bold=True)
        self._write(_SUBTITLE, titles.subtitle, 18, _DIM)
        self._write(_FOOTNOTE, titles.footnote, 16, _DIM)
        self._curve, self._grown = _Curve(rows, unit, _size(layout.curve)), 0
        self.image.paste(self._curve.draw([], 0), layout.curve)

    def introduce(self, heading: str, remark: str) -> None:
        self._write(self._layout.heading, heading, 40, _ACCENT, bold=True)
        self._write(self._layout.remark, remark, 24, _PLAIN)

    def show(self, still: Still, score: int, step: int, note: str = "") -> None:
        """A position, with a note on its pace or its ending."""
        (left, top, _, _), (width, height) = self._layout.board, _size(self._layout.board)
        picture = self._painter.draw_board(still).convert("RGB")
        picture.thumbnail((width, height), Image.Resampling.BOX)
        for cell, colour in ((still.food, _ACCENT), (still.body[0], _BRIGHT)) if self._ringed else ():
            if cell is not None:
                ImageDraw.Draw(picture).circle([*self._painter.middle_of(cell) * picture.size], 9, None, colour, 2)
        self.image.paste(picture, (left + (width - picture.width) // 2, top + (height - picture.height) // 2))
        left, top, right, bottom = self._layout.status
        self._write((left, top, left + 165, bottom), f"score {score:,}", 26, _BRIGHT, bold=True)
        self._write((left + 175, top, left + 315, bottom), f"step {step:,}", 20, _DIM)
        self._write((left + 320, top, right, bottom), note, 20, _ACCENT, flush_right=True)

    def grow_curve(self, milestones: list[Milestone], to_the_end: bool, stages: int) -> Iterator[None]:
        """Uncover it from left to right, up to the last of the milestones or to its end, pausing at each stage."""
        until = self._curve.end if to_the_end else milestones[-1].spent
        picture, reach = self._curve.draw(milestones, until), self._curve.column(until)
        for edge in [*np.linspace(self._grown or self._curve.column(0), reach, stages)[1:], picture.width]:
            self.image.paste(picture.crop((0, 0, round(edge), picture.height)), self._layout.curve[:2])
            yield
        self._grown = reach

    def _font(self, size: int, bold: bool) -> ImageFont.FreeTypeFont:
        if (size, bold) not in self._fonts:
            self._fonts[size, bold] = ImageFont.truetype(_FONTS / f"DejaVuSans{'-Bold' * bold}.ttf", size)
        return self._fonts[size, bold]

    def _write(
        self, box: Box, text: str, size: int, colour: Colour, bold: bool = False, flush_right: bool = False
    ) -> None:
        """In place of what the box held. Text that is too long is made smaller, and in the end shortened."""
        (left, top, right, bottom), text = box, printable(text)
        while self._font(size, bold).getlength(text) > right - left:
            size, text = (size - 1, text) if size > _SMALLEST_TEXT else (size, text[:-2] + "…")
        self.image.paste(_PAPER, box)
        place = right if flush_right else left, bottom - (bottom - top) // 4
        self._pen.text(place, text, colour, self._font(size, bold), "rs" if flush_right else "ls")


def _size(box: Box) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def _rgb(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


class _Curve:
    """Its axes are those of the whole story from the start, so that nothing but the lines moves."""

    def __init__(self, rows: Sequence[Mapping[str, Any]], unit: str, size: tuple[int, int]) -> None:
        self._spent, *self._scores = (
            np.array([row[key] for row in rows]) for key in (unit, "validation_score", "champion_score")
        )
        self.end = int(self._spent[-1])
        (width, height), dpi = size, 64  # A power of two gives exactly that many pixels.
        figure = Figure((width / dpi, height / dpi), dpi, facecolor=_rgb(_PAPER))
        self._canvas = FigureCanvasAgg(figure)
        self._axes = axes = figure.add_axes((76 / width, 58 / height, 1 - 110 / width, 1 - 96 / height))
        top = max(np.max(self._scores), 1)
        axes.set(facecolor="none", xlim=(0, self.end), ylim=(0, 1.06 * top), axisbelow=True)
        axes.set_xlabel(f"{unit} of training", color=_rgb(_DIM), size=19)
        axes.set_ylabel("mean score", color=_rgb(_DIM), size=19)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, pad=8, labelcolor=_rgb(_DIM), labelsize=18)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]))
        axes.xaxis.set_major_formatter(EngFormatter(sep="") if self.end >= 10_000 else "{x:,g}")
        axes.grid(axis="y", color=_rgb(_GRID), linewidth=1.5)
        self._lines = [
            *axes.plot([], [], color=_rgb(_FAINT), linewidth=1.5, label="latest"),
            *axes.plot([], [], color=_rgb(_CURVE), linewidth=3.5, label="champion so far"),
        ]
        (self._played,) = axes.plot([], [], "o", color=_rgb(_BRIGHT), markersize=9, clip_on=False)
        (self._playing,) = axes.plot([], [], "o", color=_rgb(_ACCENT), markersize=17, clip_on=False, label="playing")
        spacing: dict[str, Any] = {"handlelength": 1.1, "handletextpad": 0.5, "columnspacing": 1.2, "borderpad": 0}
        figure.legend(loc="upper right", ncols=3, frameon=False, labelcolor=_rgb(_PLAIN), fontsize=18, **spacing)

    def column(self, spent: int) -> int:
        return round(self._axes.transData.transform((spent, 0))[0])

    def draw(self, milestones: list[Milestone], until: int) -> Image.Image:
        shown = self._spent <= until
        for line, scores in zip(self._lines, self._scores, strict=True):
            line.set_data(self._spent[shown], scores[shown])
        for dots, marked in ((self._played, milestones[:-1]), (self._playing, milestones[-1:])):
            dots.set_data([each.spent for each in marked], [each.mean_score for each in marked])
        self._canvas.draw()  # type: ignore[no-untyped-call]
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]

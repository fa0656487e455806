"""Training in the terminal: a live learning curve, or plain lines where there is no terminal."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from snakelab.render.words import amount, duration

Row = dict[str, Any]

_CHART_ROWS = 10
_LINE_SECONDS = 2
_PACE_SECONDS = 10
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # the bit of each dot in a Braille character
_CURVES = {"mean_score": ("training mean", "blue"), "validation_score": ("validation", "cyan")}


def _dots(values: Sequence[float], top: float, columns: int) -> np.ndarray:
    """A line through the values, as the offsets of Braille characters."""
    across, high = 2 * columns, 4 * _CHART_ROWS
    samples = np.interp(np.linspace(0, len(values) - 1, across), np.arange(len(values)), values)
    heights = np.rint(samples / top * (high - 1))
    before = np.concatenate([heights[:1], heights[:-1]])
    level = np.arange(high)[::-1, None]
    lit = (level >= np.minimum(heights, before)) & (level <= np.maximum(heights, before))
    return np.einsum("rdce,de->rc", lit.reshape(_CHART_ROWS, 4, columns, 2), _DOTS)


def chart(curves: dict[str, list[float]], columns: int) -> Text:
    top = max(1, *(max(values) for values in curves.values()))
    layers = [(_dots(values, top, columns), _CURVES[key][1]) for key, values in curves.items()]
    text = Text(no_wrap=True)
    for row in range(_CHART_ROWS):
        label = f"{top:.1f}" if row == 0 else "0" if row == _CHART_ROWS - 1 else ""
        text.append(f"{label:>7} │", "dim")
        for column in range(columns):
            lit = [(int(dots[row, column]), colour) for dots, colour in layers if dots[row, column]]
            text.append(chr(0x2800 + lit[-1][0]) if lit else " ", lit[-1][1] if lit else None)
        text.append("\n")
    text.append(" " * 9)
    for label, colour in _CURVES.values():
        text.append(f"━ {label}   ", colour)
    return text


class TrainingDisplay:
    """A watcher for the run loop."""

    def __init__(self, console: Console, title: str, unit: str, earlier: Sequence[Row] = ()) -> None:
        self._console, self._title, self._unit = console, title, unit
        self._curves = {key: [row[key] for row in earlier] for key in _CURVES}
        self._recent: deque[Row] = deque()
        self._printed: Row | None = None
        self._printed_at = -np.inf

    def __call__(self, row: Row) -> None:
        for key, values in self._curves.items():
            values.append(row[key])
        self._recent.append(row)
        while len(self._recent) > 2 and self._recent[1]["seconds"] < row["seconds"] - _PACE_SECONDS:
            self._recent.popleft()
        if "notice" in row:
            self._console.print(Text(row["notice"], "yellow"), soft_wrap=True)
        if not self._console.is_terminal and time.monotonic() - self._printed_at >= _LINE_SECONDS:
            self._print_line()

    @contextmanager
    def showing(self) -> Iterator["TrainingDisplay"]:
        if self._console.is_terminal:
            with Live(self, console=self._console, refresh_per_second=4, redirect_stdout=False):
                yield self
        else:
            yield self
            self._print_line()

    def _print_line(self) -> None:
        if self._recent and self._recent[-1] is not self._printed:
            if self._printed is None:
                self._console.print(Text(self._title), soft_wrap=True)
            self._printed, self._printed_at = self._recent[-1], time.monotonic()
            self._console.print(Text(f"{self._scores()}  {self._pace()}"), soft_wrap=True)

    def _scores(self) -> str:
        row = self._recent[-1]
        return (
            f"{row[self._unit]:,} {self._unit}  training mean {row['mean_score']:.1f}  "
            f"validation {row['validation_score']:.1f}  champion {row['champion_score']:.1f}"
        )

    def _pace(self) -> str:
        """Time left goes by the latest rounds, since games lengthen as the snake learns."""
        first, last = self._recent[0], self._recent[-1]
        parts, seconds = [f"{duration(last['seconds'])} gone"], last["seconds"] - first["seconds"]
        if seconds > 0:
            if first["progress"] < last["progress"] < 1:
                rate = (last["progress"] - first["progress"]) / seconds
                parts.append(f"{duration((1 - last['progress']) / rate)} left")
            parts.append(f"{amount((last['steps'] - first['steps']) / seconds)} steps/s")
        return "  ".join(parts)

    def __rich__(self) -> RenderableType:
        if not self._recent:
            return Text("")
        bar = Table.grid(padding=(0, 2))
        bar.add_row(ProgressBar(total=1, completed=self._recent[-1]["progress"], width=30), self._pace())
        curves = {key: values[:] for key, values in self._curves.items()}
        columns = min(max(self._console.width - 10, 10), 90)
        return Group(Text(self._title, "bold"), chart(curves, columns), Text(self._scores()), bar)

"""Learning curves and comparisons as image files."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from snakelab.arena.ranking import merit
from snakelab.arena.report import Report
from snakelab.errors import InputError, unknown
from snakelab.files import numbered, output_path, replacing

_MOST_RANKED = 100
FORMATS = (".png", ".svg", ".pdf")
X_AXES = ("generations", "episodes", "steps", "seconds")
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")  # Okabe and Ito's


class Plot(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png")
        return file.getvalue()


def plot_path(given: Path | None, stem: str, force: bool) -> Path:
    """Where a plot goes: the path given, or else the first of STEM.png, STEM-2.png, ... that is free."""
    if given is None:
        return next(path for path in numbered(Path(f"{stem}.png")) if not path.exists())
    if given.suffix.lower() not in FORMATS:
        raise InputError(f"A plot's name must end in {', '.join(FORMATS)}, which {given} doesn't.")
    return output_path(given, force)


def literal(text: str) -> str:
    """Matplotlib reads $...$ as mathematics, and leaves a label that starts with _ out of the legend."""
    return " " * text.startswith("_") + text.replace("$", r"\$")


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Plot(figsize=(8, height), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def save_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:])


def plot_curves(runs: Mapping[str, Sequence[Mapping[str, Any]]], x: str | None = None) -> Figure:
    """Each run's rows of metrics, under its name. `x` defaults to generations where all have them."""
    for name, rows in runs.items():
        if not rows:
            raise InputError(f"{name} has no finished round to plot yet.")
    shared = [name for name in X_AXES if all(name in rows[0] for rows in runs.values())]
    x = x or ("generations" if "generations" in shared else "steps")
    if x not in shared:
        raise unknown("x axis", x, shared)
    figure, axes = _axes(4.2)
    for index, (name, rows) in enumerate(runs.items()):
        colour, along = COLOURS[index % len(COLOURS)], [row[x] for row in rows]
        curves: dict[str, tuple[str | None, dict[str, Any]]] = {
            "champion_score": (literal(name), {"linewidth": 2}),
            "validation_score": (None, {"alpha": 0.3}),
        }
        if len(runs) == 1:
            axes.set_title(literal(name), loc="left")
            curves["champion_score"] = ("champion, on validation games", {"linewidth": 2})
            curves["validation_score"] = ("latest, on validation games", {"alpha": 0.3})
            curves["mean_score"] = ("all training games", {"color": COLOURS[1]})
        for key, (label, style) in curves.items():
            options: dict[str, Any] = {"color": colour, "linewidth": 1, "marker": "o" * (len(rows) == 1)} | style
            axes.plot(along, [row[key] for row in rows], label=label, **options)
    axes.set(xlabel=x, ylabel="mean score", xlim=(0, None), ylim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if x in ("steps", "episodes") else "{x:,g}")
    axes.grid(axis="y", color="#e5e5e5")
    axes.legend(frameon=False)
    return figure


def plot_comparison(reports: Sequence[Report]) -> Figure:
    ranked = sorted(reports, key=merit)[:_MOST_RANKED][::-1]
    figure, axes = _axes(1.4 + 0.6 * len(ranked))
    width = max(report.max_score for report in ranked) // 100 + 1
    axes.set_ylim(-0.5, len(ranked) - 0.5)
    for place, report in enumerate(ranked):
        counts = np.bincount(report.scores // width)
        middles = np.arange(len(counts)) * width + (width - 1) / 2
        axes.bar(middles, 0.7 * counts / counts.max(), width, place - 0.25, color=COLOURS[0], alpha=0.45)
        low, high = report.mean_score_ci95 or (report.mean_score, report.mean_score)
        axes.errorbar(report.mean_score, place - 0.25, xerr=(high - low) / 2, fmt="o", color="black", capsize=3)
    axes.set_yticks(
        range(len(ranked)), [literal(f"{report.agent[-40:]}\nassist: {report.assist}") for report in ranked]
    )
    axes.set_title(f"{ranked[0].games:,} games on {ranked[0].world}", loc="left", wrap=True)
    axes.set_xlabel("score: its distribution, and the mean with its 95% interval")
    axes.grid(axis="x", color="#e5e5e5")
    return figure

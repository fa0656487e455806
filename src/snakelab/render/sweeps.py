"""A sweep's results: in the terminal, as CSV and as a plot."""

from collections.abc import Callable, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from snakelab.render.plots import COLOURS, Plot, literal
from snakelab.render.results import with_margin
from snakelab.render.spreadsheet import csv_bytes
from snakelab.render.words import amount, duration
from snakelab.runs.standings import Results

_FINDING_STYLES = {"better": "green", "worse": "red"}
_MOST_PANELS, _MOST_CURVES = 12, 14


def _span(values: Sequence[float], words: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys([words(min(values)), words(max(values))]))


def sweep_view(results: Results) -> RenderableType:
    parts: list[RenderableType] = []
    for ranking in results.rankings:
        table = Table(box=None, pad_edge=False)
        table.add_column("", overflow="fold")
        for heading in ("mean", "difference", "", "wins"):
            table.add_column(heading, justify="right", no_wrap=True)
        for row in ranking.standings:
            table.add_row(
                Text.assemble(
                    row.label,
                    (f" (assist: {row.assist})", "dim"),
                    (f" {row.diverged} diverged" * bool(row.diverged), "red"),
                ),
                with_margin(row.mean_score, row.interval),
                "" if row.difference is None else with_margin(row.difference, row.difference_interval, "+"),
                Text(row.finding, _FINDING_STYLES.get(row.finding, "dim")),
                f"{row.win_rate:.1%}",
            )
        parts += [
            Text.assemble((ranking.world, "bold"), f": the same {ranking.games:,} fresh games for all"),
            table,
            Text(),
        ]
    trained = [row for ranking in results.rankings for row in ranking.standings if not row.fixed]
    steps, seconds = ([getattr(row, name) for row in trained] or [0] for name in ("steps", "seconds"))
    method = (
        f"A row's runs took {_span(steps, amount)} steps and {_span(seconds, duration)} on average.\n"
        f"± is the 95% interval across {results.seeds:,} training seed{'s' * (results.seeds != 1)}."
    )
    return Group(*parts, Text(method))


def table_csv(results: Results) -> bytes:
    headings = (
        "world rank label assist seeds games mean_score low high difference difference_low difference_high "
        "finding win_rate steps_to_win training_steps training_seconds diverged"
    )
    rows = (
        (
            *(ranking.world, rank, row.label, row.assist, 0 if row.fixed else len(row.scores), ranking.games),
            *(row.mean_score, *(row.interval or (None, None))),
            *(row.difference, *(row.difference_interval or (None, None)), row.finding),
            *(row.win_rate, row.steps_to_win, row.steps, row.seconds, row.diverged),
        )
        for ranking in results.rankings
        for rank, row in enumerate(ranking.standings, 1)
    )
    return csv_bytes(headings, rows)


def runs_csv(results: Results) -> bytes:
    rows = (
        (ranking.world, row.label, run, score)
        for ranking in results.rankings
        for row in ranking.standings
        for run, score in row.scores.items()
        if not row.fixed
    )
    return csv_bytes("world label run mean_score", rows)


def plot_sweep(results: Results) -> Figure:
    """A panel for each of the first worlds, with its best rows."""
    rankings = results.rankings[:_MOST_PANELS]
    figure = Plot(figsize=(9, 0.3 + 3.9 * len(rankings)), dpi=110, layout="constrained")
    for axes, ranking in zip(figure.subplots(len(rankings), squeeze=False)[:, 0], rankings, strict=True):
        for index, row in enumerate(ranking.standings[:_MOST_CURVES]):
            colour, label = COLOURS[index % len(COLOURS)], literal(f"{row.label[-50:]} ({row.assist})")
            if row.band:
                axes.fill_between(row.band.steps, row.band.low, row.band.high, color=colour, alpha=0.15, linewidth=0)
                axes.plot(
                    row.band.steps, row.band.mean, "--" if index >= len(COLOURS) else "-", color=colour, label=label
                )
            else:
                axes.axhline(row.mean_score, color=colour, linestyle=":", label=label)
        axes.set_title(f"{ranking.world}: 95% bands across {results.seeds} seeds", loc="left")
        axes.set(xlabel="training steps", ylabel="champion's validation mean", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e5e5e5")
        axes.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return figure

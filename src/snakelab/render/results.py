"""Evaluations as tables."""

import math
from collections.abc import Sequence

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from snakelab.arena.ranking import Failure, Ranking, places
from snakelab.arena.report import Interval, Report, mean_interval
from snakelab.render.spreadsheet import csv_bytes
from snakelab.render.words import ENDING_WORDS, amount

_BARS, _BAR_WIDTH = 12, 36


def _interval(interval: Interval | None, style: str = ".2f") -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}" if interval else "none from one game"


def _bars(rows: Sequence[tuple[str, int]], total: int, colour: str) -> Table:
    table = Table.grid(padding=(0, 2))
    for justify in ("right", "left", "right", "right"):
        table.add_column(justify=justify)
    table.columns[0].min_width, table.columns[1].min_width = 17, _BAR_WIDTH
    most = max(count for _, count in rows)
    for label, count in rows:
        bar = Text("█" * math.ceil(_BAR_WIDTH * count / most), colour)
        table.add_row(label, bar, f"{count:,}", Text(f"{count / total:.1%}", "dim"))
    return table


def _histogram(scores: np.ndarray) -> list[tuple[str, int]]:
    span = int(scores.max() - scores.min()) + 1
    width = next(step * 10**power for power in range(9) for step in (1, 2, 5) if step * 10**power * _BARS >= span)
    first = int(scores.min()) // width
    counts = np.bincount(scores // width - first).tolist()
    lows = [(first + index) * width for index in range(len(counts))]
    return [
        (f"{low}-{low + width - 1}" if width > 1 else str(low), count) for low, count in zip(lows, counts, strict=True)
    ]


def _conditions(report: Report) -> str:
    return f"{report.games:,} fresh game{'s' * (report.games != 1)} on {report.world}, seed {report.seed}"


def _caveats(reports: Sequence[Report]) -> list[Text]:
    return [Text(f"{caveat}\n", "yellow") for caveat in dict.fromkeys(report.caveat for report in reports) if caveat]


def report_view(report: Report) -> RenderableType:
    figures = Table.grid(padding=(0, 2))
    figures.add_column(justify="right", min_width=17)
    figures.add_row(
        "mean score", f"[bold]{report.mean_score:.2f}[/]  (95% interval {_interval(report.mean_score_ci95)})"
    )
    figures.add_row("min, median, max", f"{report.min_score}, {report.median_score:g}, {report.max_score}")
    figures.add_row("wins", f"[bold]{report.win_rate:.1%}[/]  (95% interval {_interval(report.win_rate_ci95, '.1%')})")
    if report.mean_steps_to_win is not None:
        figures.add_row("steps to a win", f"{report.mean_steps_to_win:,.0f}")
    rate = amount(report.steps / max(report.seconds, 1e-9))
    figures.add_row("played", f"{report.steps:,} steps in {report.seconds:.2f} s, {rate} a second")
    endings = [(ENDING_WORDS[name], count) for name, count in report.endings.items() if count]
    return Group(
        Text.assemble((report.agent, "bold"), f"  (assist: {report.assist})\n{_conditions(report)}\n"),
        *_caveats([report]),
        figures,
        Text("\nScores", "bold"),
        _bars(_histogram(report.scores), report.games, "cyan"),
        Text("\nHow the games ended", "bold"),
        _bars(endings, report.games, "blue"),
    )


def comparison_view(reports: Sequence[Report], failures: Sequence[Failure] = ()) -> RenderableType:
    """Best first. Games are paired by seed, so each gap to the best has its own, tighter interval."""
    ranked, table = places(reports), Table(box=None, pad_edge=False)
    table.add_column("#", justify="right")
    table.add_column("agent", overflow="fold")
    table.add_column("assist")
    for heading in ("mean", "gap to best", "wins", "steps to win"):
        table.add_column(heading, justify="right", no_wrap=heading != "steps to win")
    for place, report in ranked:
        best = ranked[0][1]
        gaps = report.scores - best.scores
        table.add_row(
            str(place),
            Text(report.agent),
            report.assist,
            with_margin(report.mean_score, report.mean_score_ci95),
            "" if report is best else with_margin(gaps.mean(), mean_interval(gaps)),
            f"{report.win_rate:.1%}",
            "" if report.mean_steps_to_win is None else f"{report.mean_steps_to_win:,.0f}",
        )
    for failure in failures:
        table.add_row("", Text(failure.agent), "", Text("failed", "red"))
    title = f"{_conditions(reports[0])}; ± is the 95% interval\n" if reports else "No agent finished its games.\n"
    causes = (Text.assemble("\n", (failure.agent, "bold"), f"\n  {failure.error}") for failure in failures)
    return Group(Text(title), *_caveats(reports), table, *causes)


def ranking_csv(ranking: Ranking) -> bytes:
    headings = "rank agent assist world games seed mean_score low high win_rate win_low win_high steps_to_win error"
    rows: list[tuple[object, ...]] = [
        (
            *(place, each.agent, each.assist, str(each.world), each.games, each.seed),
            *(each.mean_score, *(each.mean_score_ci95 or (None, None))),
            *(each.win_rate, *each.win_rate_ci95, each.mean_steps_to_win, None),
        )
        for place, each in places(ranking)
    ]
    return csv_bytes(headings, rows + [(None, agent, *[None] * 11, error) for agent, error in ranking.failures])


def boards_view(reports: Sequence[Report]) -> RenderableType:
    """One agent, with a row for each board."""
    table, first = Table(box=None, pad_edge=False), reports[0]
    table.add_column("board", overflow="fold")
    for heading in ("mean", "filled", "wins", "95% interval", "steps to win"):
        table.add_column(heading, justify="right")
    for report in reports:
        filled = (report.mean_score + report.world.rules.start_length) / report.world.board.cells
        wins = f"{report.win_rate:.1%}", _interval(report.win_rate_ci95, ".1%")
        steps = "" if report.mean_steps_to_win is None else f"{report.mean_steps_to_win:,.0f}"
        table.add_row(
            Text(str(report.world.board)),
            with_margin(report.mean_score, report.mean_score_ci95),
            f"{filled:.1%}",
            *wins,
            steps,
        )
    conditions = f"{first.games:,} fresh games on each board, rules {first.world.rules}, seed {first.seed}"
    title = Text.assemble((first.agent, "bold"), f"  (assist: {first.assist})\n{conditions}; ± is the 95% interval\n")
    return Group(title, *_caveats(reports), table)


def with_margin(value: float, interval: Interval | None, sign: str = "") -> str:
    return f"{value:{sign}.2f}" + (f" ± {interval[1] - value:.2f}" if interval else "")

"""A sweep's ranking. Every interval is across training seeds, since one seed's luck is what misleads."""

import numpy as np

from snakelab.arena.report import Interval, difference_interval, mean_interval
from snakelab.game import World
from snakelab.runs.sweep import Design, Entry, SweepFolder, Verdict
from snakelab.settings import Settings

_CURVE_POINTS = 100


class Band(Settings):
    """The champions' validation mean across seeds as training goes on, with its 95% interval."""

    steps: list[float]
    mean: list[float]
    low: list[float]
    high: list[float]


class Standing(Settings):
    label: str
    fixed: bool  # an agent that the sweep didn't train
    assist: str
    scores: dict[str, float]  # of each run that is finished, under its folder's name
    diverged: int  # how many of those
    mean_score: float
    interval: Interval | None
    difference: float | None  # from the baseline
    difference_interval: Interval | None
    finding: str  # baseline; better or worse, if the interval leaves no doubt; or unclear
    win_rate: float
    steps_to_win: float | None
    steps: float  # of training, for each seed
    seconds: float
    band: Band | None


class Ranking(Settings):
    """Of one board and rule set, best first."""

    world: str
    games: int  # that each champion played
    standings: list[Standing]


class Results(Settings):
    seeds: int
    finished: int  # runs and fixed agents
    trials: int
    rankings: list[Ranking]


def results_of(folder: SweepFolder) -> Results:
    """As far as the sweep has come."""
    design = folder.read_design()
    groups: dict[World, list[tuple[Entry, dict[str, Verdict]]]] = {}
    for index, entry in enumerate(design.entries):
        found = {trial: verdict for trial in design.trials(index) if (verdict := folder.read_verdict(trial))}
        if found:
            groups.setdefault(entry.world, []).append((entry, found))
    return Results(
        seeds=len(design.seeds),
        finished=sum(len(found) for group in groups.values() for _, found in group),
        trials=sum(len(design.trials(index)) for index in range(len(design.entries))),
        rankings=[
            Ranking(world=_title(world, design), games=group[0][0].games, standings=_ranked(design, group))
            for world, group in groups.items()
        ],
    )


def _title(world: World, design: Design) -> str:
    """Two maps may have the same name."""
    alike = [other for other in dict.fromkeys(entry.world for entry in design.entries) if str(other) == str(world)]
    return f"{world}, map {alike.index(world) + 1}" if len(alike) > 1 else str(world)


def _variance_of_mean(entry: Entry, verdicts: dict[str, Verdict]) -> tuple[float, int]:
    """The variance of a row's mean, and its degrees of freedom: across seeds, or for a fixed agent across games."""
    if entry.recipe is None:
        return next(iter(verdicts.values())).variance, entry.games - 1
    freedom = len(verdicts) - 1
    return float(_scores(verdicts).var(ddof=min(freedom, 1))) / len(verdicts), freedom


def _scores(verdicts: dict[str, Verdict]) -> np.ndarray:
    return np.array([verdict.mean_score for verdict in verdicts.values()])


def _ranked(design: Design, group: list[tuple[Entry, dict[str, Verdict]]]) -> list[Standing]:
    base_entry, base = next((each for each in group if each[0].label == design.baseline), (None, {}))
    standings = []
    for entry, found in group:
        scores, verdicts = _scores(found), list(found.values())
        difference = interval = None
        if base_entry and entry is not base_entry:
            difference = float(scores.mean() - _scores(base).mean())
            interval = difference_interval(
                difference, [_variance_of_mean(entry, found), _variance_of_mean(base_entry, base)]
            )
        winners = [(each.steps_to_win, each.win_rate) for each in verdicts if each.steps_to_win is not None]
        standings.append(
            Standing(
                label=entry.label,
                fixed=entry.recipe is None,
                assist=verdicts[0].assist,
                scores=dict(zip(found, scores.tolist(), strict=True)),
                diverged=sum(each.diverged for each in verdicts),
                mean_score=scores.mean(),
                interval=mean_interval(scores),
                difference=difference,
                difference_interval=interval,
                finding="baseline" if entry is base_entry else _finding(interval) if base_entry else "",
                steps_to_win=np.average([w[0] for w in winners], weights=[w[1] for w in winners]) if winners else None,
                band=_band(verdicts) if entry.recipe else None,
                **{
                    name: np.mean([getattr(each, name) for each in verdicts])
                    for name in ("win_rate", "steps", "seconds")
                },
            )
        )
    return sorted(standings, key=lambda standing: (-standing.mean_score, standing.steps_to_win or 0))


def _finding(difference: Interval | None) -> str:
    low, high = difference or (0, 0)
    return "better" if low > 0 else "worse" if high < 0 else "unclear"


def _band(verdicts: list[Verdict]) -> Band:
    """A champion's score holds until the next round. A run that has ended keeps its last."""
    curves = [np.array([(0, 0), *verdict.curve]).T for verdict in verdicts]
    steps = np.linspace(0, max(along[-1] for along, _ in curves), _CURVE_POINTS)
    scores = np.array([values[along.searchsorted(steps, "right") - 1] for along, values in curves])
    low, high = np.array([mean_interval(column) or (column[0], column[0]) for column in scores.T]).T
    columns = {"steps": steps, "mean": scores.mean(axis=0), "low": low, "high": high}
    return Band(**{name: column.round(3).tolist() for name, column in columns.items()})

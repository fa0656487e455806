"""The agents that show how a run learned."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents import Agent, decode_agent
from snakelab.errors import InputError
from snakelab.files import read_bytes
from snakelab.runs.folder import RunFolder


class Milestone(NamedTuple):
    agent: Agent
    spent: int  # in the recipe's unit, when it was made
    mean_score: float  # on the validation games
    champion: bool  # of the whole run, rather than the best of one round

    @classmethod
    def of(cls, agent: Agent, unit: str, champion: bool = False) -> "Milestone":
        if not agent.origin.keys() >= {unit, "validation_score"}:
            raise InputError(f"{agent.name} holds an agent that doesn't say when in the run it was made.")
        return cls(agent, agent.origin[unit], agent.origin["validation_score"], champion)


class Story(NamedTuple):
    milestones: list[Milestone]  # oldest first
    rows: list[dict[str, Any]]  # of metrics, as far as the story goes


def read_story(folder: RunFolder, unit: str, count: int, at: Sequence[int] = ()) -> Story:
    """The best of the kept rounds that are nearest to `at`; or else up to `count` that lead to the champion."""
    with suppress(InputError):  # A run that is training may thin its champions while they are being read.
        return _read(folder, unit, count, at)
    return _read(folder, unit, count, at)


def _read(folder: RunFolder, unit: str, count: int, at: Sequence[int]) -> Story:
    if not folder.best.exists():
        raise InputError(f"{folder.path} has no finished round to film yet.")
    # A round's row is written before its champion, so in this order the curve always reaches the champion.
    champion, rows = Milestone.of(folder.read_champion(), unit, champion=True), folder.read_metrics()
    if not rows or any(unit not in row for row in rows):
        raise InputError(f"{folder.metrics} is missing, or doesn't count {unit}, so there is no curve to film.")
    files = {number: file for number, file in folder.champions().items() if 0 < number <= len(rows)}
    kept = np.array([*files], int)
    spent, scores = (np.array([rows[number - 1][key] for number in kept]) for key in (unit, "validation_score"))
    if at:
        if max(at) > rows[-1][unit]:
            raise InputError(f"{folder.path} has {rows[-1][unit]:,} {unit}, so there is none at {max(at):,} to film.")
        if not files:
            raise InputError(f"{folder.path} has kept only its champion, so there are no rounds to choose from.")
        chosen = kept[_nearest(spent, np.array(at))]
    else:
        earlier = spent < champion.spent
        chosen = kept[earlier][_along_the_climb(spent[earlier], scores[earlier], champion, count - 1)]
    milestones = [Milestone.of(decode_agent(read_bytes(files[n]), str(files[n])), unit) for n in chosen]
    return Story(milestones, rows[: chosen[-1]]) if at else Story([*milestones, champion], rows)


def _nearest(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.unique(abs(values[:, None] - wanted).argmin(axis=0))


def _along_the_climb(spent: np.ndarray, scores: np.ndarray, champion: Milestone, count: int) -> np.ndarray:
    """The places of up to `count` rounds that each beat all before them, the first round among them.

    They are evenly spaced along the curve itself, since even steps of time would miss a quick rise, and even steps
    of score a long plateau.
    """
    records = np.flatnonzero(scores > np.maximum.accumulate(np.append(-1, scores))[:-1])
    if len(records) <= count:
        return records
    along, up = np.append(spent[records], champion.spent), np.append(scores[records], champion.mean_score)
    lengths = np.hypot(np.diff(along) / along[-1], 2 * np.diff(up) / up.max()).cumsum()
    return records[_nearest(np.append(0, lengths[:-1]), np.linspace(0, lengths[-1], count, endpoint=False))]

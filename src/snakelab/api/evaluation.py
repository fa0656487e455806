"""Judging agents on fresh games."""

import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any, BinaryIO, Unpack

import numpy as np
from pydantic import Field

from snakelab.agents import Agent, BotFile
from snakelab.api.entries import Entry, enter, searching
from snakelab.api.loading import AgentLike, LoadOptions, asked_board
from snakelab.arena.arena import Progress
from snakelab.arena.bot_process import MOVE_SECONDS, Entrant, Series
from snakelab.arena.cluster import connected
from snakelab.arena.distributed import open_arena
from snakelab.arena.loop import Outcomes
from snakelab.arena.python import PythonArena
from snakelab.arena.ranking import Failure, Ranking
from snakelab.arena.report import Report
from snakelab.arena.tournament import play_here, play_on_cluster
from snakelab.errors import InputError, require_kind, require_range
from snakelab.files import PathLike, output_path, printable, replacing
from snakelab.game import MAX_SEED, Board, BoardLike, World, WorldOptions, each_board
from snakelab.play.record import record_of, require_recordable
from snakelab.settings import Settings, Timed

MAX_GAMES = 10_000_000
_NO_LIMIT = 86_400.0


class _Limit(Settings):
    move_time: Annotated[float, Timed] = Field(ge=0.01, le=_NO_LIMIT)


def affordable_games(board: Board) -> int:
    """For an evaluation that nobody asked for by size: 1,000 games, and fewer where one may take millions of steps."""
    return min(max(1_000_000 // board.cells, 2), 1000)


def evaluate(agent: AgentLike, **options: Any) -> Report:
    """Play `games` games that no training or validation plays, whatever its seed.

    `agent` is anything that `load` takes, such as a function from a `Game` to an action. With `sense`, a function
    is instead given a batch of observations and returns an action for each, as in an environment with the same
    `sense`, `relative` and `flat`. The board and the rules default to the agent's own. The options are `compare`'s.
    """
    if options.keys() & {"boards", "maps"}:
        raise InputError("evaluate gives one report. For several boards, use compare([agent], boards=...).")
    options.setdefault("move_time", None)
    ranking = compare([agent], **options)
    if ranking.failures:
        raise InputError(ranking.failures[0].error)
    return ranking[0]


def compare(
    agents: Sequence[AgentLike],
    *,
    games: int = 1000,
    seed: int = 0,
    boards: Sequence[BoardLike] = (),
    maps: Sequence[PathLike] = (),
    workers: int | None = None,
    ray: str | None = None,
    sense: str | None = None,
    moves: str | Sequence[str] | None = None,
    relative: bool = False,
    flat: bool = True,
    search: int = 0,
    record: PathLike | None = None,
    force: bool = False,
    move_time: float | str | None = MOVE_SECONDS,
    progress: Progress | None = None,
    **options: Unpack[WorldOptions],
) -> Ranking:
    """Evaluate agents under one rule set and with the same seeds, on one board or on each of `boards` and `maps`.

    The defaults are those of the first agent that remembers any. `sense` and `moves` go to the agents that need them.
    `search` is how many moves those that can will look ahead.
    `record` names a file for the games, and `ray` is the address of a Ray cluster to play them on.

    It is a tournament: a folder stands for the agents in it, and each bot's file plays in a process of its own, with
    `move_time` for a move. One of those that fails is among the `failures`. With `move_time=None` there is no
    tournament: bots play in this process, and a failure is raised.
    """
    require_kind(agents, list | tuple, "The agents to compare are a list")
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    if (relative or not flat) and not (sense and any(map(callable, agents))):
        raise InputError("relative and flat are for a function that is given a sense.")
    tournament, seconds = (
        move_time is not None,
        _NO_LIMIT if move_time is None else _Limit.parse({"move_time": move_time}).move_time,
    )
    trials: list[tuple[Entry, World]] = []
    for place in each_board(boards, maps, options):
        hints = LoadOptions(sense=sense, moves=moves, relative=relative, flat=flat, board=asked_board(place))
        entries, world = enter(agents, hints, place, tournament, apart=tournament or ray is not None)
        trials += [(entry, world) for entry in searching(entries, search)]
    for index, ((_, player, excused), world) in enumerate(trials):
        if isinstance(player, Agent) and not excused:
            if ray is not None and player.decider.users:
                raise InputError("A Python function can't be sent to a Ray cluster. Give it as a file, like bot.py.")
            if index:
                player.require_fit(world.board)  # Refuse an agent before the others have played.

    ranking, series = Ranking(), Series(seed, range(games), record is not None)
    bots = [Entrant.of(entry.player, world, seconds) for entry, world in trials if isinstance(entry.player, BotFile)]
    recording = nullcontext() if record is None else replacing(output_path(record, force))
    with connected(ray), recording as file:
        played = iter(play_on_cluster(bots, series) if ray and bots else play_here(bots, series, workers, progress))
        finished = len(bots)
        so_far = progress and (lambda done: progress(finished * games + done))
        for (label, player, excused), world in trials:
            try:
                if isinstance(player, Agent):
                    ranking.append(_report(replace(player, name=label), world, games, seed, workers, ray, so_far, file))
                else:
                    result = next(played) if isinstance(player, BotFile) else player
                    if isinstance(result, InputError):
                        raise result
                    _record(file, world, seed, result.outcomes, result.moves)
                    ranking.append(Report(label, result.assist, world, seed, result.outcomes, result.seconds))
            except InputError as error:
                if not excused:
                    raise
                ranking.failures.append(Failure(label, printable(str(error))))
            finished += not isinstance(player, BotFile)
    return ranking


def _record(file: BinaryIO | None, world: World, seed: int, outcomes: Outcomes, moves: Iterable[np.ndarray]) -> None:
    if file:
        require_recordable(int(outcomes.steps.max()))
        file.writelines(record_of(world, seed, number, each).line() for number, each in enumerate(moves))


def _report(
    agent: Agent,
    world: World,
    games: int,
    seed: int,
    workers: int | None,
    ray: str | None,
    progress: Progress | None,
    file: BinaryIO | None,
) -> Report:
    in_python = nullcontext(PythonArena(agent, world, recording=bool(file)))
    with in_python if agent.decider.users else open_arena(agent, world, workers, ray) as arena:
        arena.warm_up()
        start = time.perf_counter()
        outcomes = arena.evaluate(seed, games, progress)
        seconds = time.perf_counter() - start
        _record(file, world, seed, outcomes, arena.moves_of(seed, outcomes.steps))
    return Report(agent.name, agent.assist, world, seed, outcomes, seconds, agent.caveat(world))

"""Things to look at: a game as a page, and results as a plot."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from snakelab.agents import built_in_name
from snakelab.api.entries import shared_world
from snakelab.api.loading import AgentLike, asked_board, load_together, with_search
from snakelab.arena.report import Report
from snakelab.errors import InputError, require_range
from snakelab.files import PathLike, as_path
from snakelab.game import World, WorldOptions
from snakelab.play.game import Game
from snakelab.play.record import Record, is_recording, read_record
from snakelab.scenes.page import Page, require_template
from snakelab.scenes.tracks import track_of_play, track_of_record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_RACERS = 4


def recorded_game(source: Any, number: int, *choices: object) -> Record | None:
    """The recorded game that `source` is or names, if any. `choices` are the options that only an agent takes."""
    named = isinstance(source, str | os.PathLike) and not built_in_name(source) and is_recording(source)
    if not (named or isinstance(source, Record)):
        return None
    if any(value not in (None, {}) for value in choices):
        raise InputError("A recorded game has its own board, rules and seed, which can't be changed.")
    return read_record(source, number) if named else source


def watch(
    source: AgentLike | Sequence[AgentLike] | Record,
    *,
    seed: int | None = None,
    game: int = 0,
    speed: float = 12,
    sense: str | None = None,
    moves: str | Sequence[str] | None = None,
    relative: bool = False,
    flat: bool = True,
    search: int = 0,
    **options: Unpack[WorldOptions],
) -> Page:
    """A page that plays an agent's game, a race between a list of up to four, or a recorded game.

    The game is number `game` of those that `evaluate` plays with the same `seed` and options, or of the file.
    Without a seed, one is drawn. `speed` is in moves a second.
    """
    require_range("The speed", speed, 0.1, 1_000_000)
    require_template()
    if record := recorded_game(source, game, seed, sense, moves, search or None, *options.values()):
        track = track_of_record(record, Path(source).name if isinstance(source, str | os.PathLike) else "Recorded game")
        return Page.of([track], World(record.board, record.rules), record.seed, record.number, speed)
    sources: Any = source if isinstance(source, list | tuple) else [source]
    require_range("The number of agents in a race", len(sources), 1, MAX_RACERS)
    agents = load_together(sources, sense=sense, moves=moves, relative=relative, flat=flat, board=asked_board(options))
    agents = with_search(agents, search)
    start = Game(seed=seed, number=game, world=shared_world(agents, options))
    for agent in agents:
        agent.require_fit(start.board)
    tracks = [track_of_play(agent, start.restarted(), len(agents)) for agent in agents]
    return Page.of(tracks, start.world, start.seed, game, speed)


def plot(
    source: PathLike | Report | Sequence[PathLike] | Sequence[Report],
    *,
    x: str | None = None,
    out: PathLike | None = None,
    force: bool = False,
) -> "Figure":
    """The learning curves of a run, a list of runs or a sweep; or the scores of a report or a ranking.

    It returns a Matplotlib figure, which a notebook shows, and writes it to `out` if that is given.
    `x` is for runs: generations, episodes, steps or seconds.
    """
    from snakelab.api.sweeps import is_sweep, open_sweep
    from snakelab.render.plots import plot_comparison, plot_curves, plot_path, save_figure
    from snakelab.render.sweeps import plot_sweep
    from snakelab.training.run import open_run

    path = None if out is None else plot_path(as_path(out), "", force)
    sources: Any = source if isinstance(source, list | tuple) else [source]
    require_range("The number of things to plot", len(sources), 1, 1000)
    reports = all(isinstance(each, Report) for each in sources)
    sweep = not reports and len(sources) == 1 and is_sweep(as_path(sources[0]))
    if x is not None and (reports or sweep):
        raise InputError("Only the curves of runs take an x axis.")
    if reports and len({report.world for report in sources}) > 1:
        raise InputError("A plot compares reports of one board and one set of rules.")
    if reports:
        figure = plot_comparison(sources)
    elif sweep:
        figure = plot_sweep(open_sweep(sources[0]).results)
    else:
        figure = plot_curves({str(as_path(folder)): open_run(folder).metrics for folder in sources}, x)
    if path:
        save_figure(figure, path)
    return figure

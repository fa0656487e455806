from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import show_sweep


def command(
    recipes: Annotated[list[str], Argument(metavar="RECIPE...", help="Names or TOML files.")],
    seeds: Annotated[int, Option(metavar="N", help="Runs of each row.")] = 5,
    seed: Annotated[int, Option(metavar="N", help="The first of the seeds.")] = 0,
    grid: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="Try each value. Repeat it for more keys.")
    ] = None,
    agent: Annotated[
        list[str] | None, Option(metavar="AGENT", help="Add a row for a fixed agent. Repeat it for more.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="LABEL", help="The row to compare with; the first by default.")
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Fresh games for each champion; up to 1,000 by default.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder; runs/sweep-DATE-TIME by default.")] = None,
    board: o.Boards = None,
    wrap: o.Wrap = None,
    map_: o.Map = None,
    rules: o.Rules = None,
    max_steps: o.MaxSteps = None,
    generations: o.Generations = None,
    episodes: o.Episodes = None,
    steps: o.Steps = None,
    time: o.Time = None,
    set_: o.Set = None,
    workers: o.Workers = None,
    ray: o.Ray = None,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Learn which is better: train recipes, boards and settings with many seeds, at one budget."""
    from snakelab.api.sweeps import sweep
    from snakelab.settings import parse_assignments, parse_grid

    show_sweep(
        lambda watcher: sweep(
            recipes,
            seeds=seeds,
            seed=seed,
            boards=[name for given in board or () for name in given.split(",")],
            grid=parse_grid(grid or ()),
            agents=agent or (),
            baseline=baseline,
            games=games,
            out=out,
            workers=workers,
            ray=ray,
            watcher=watcher,
            wrap=wrap,
            map=map_,
            rules=rules,
            max_steps=max_steps,
            set=parse_assignments(set_ or ()),
            generations=generations,
            episodes=episodes,
            steps=steps,
            time=time,
        ),
        code,
        as_json,
    )

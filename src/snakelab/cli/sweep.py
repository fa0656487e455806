from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import show_sweep


def command(
    *,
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
    worlds: o.Worlds,
    limits: o.Limits,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Learn which is better: train recipes, boards and settings with many seeds, at one budget."""
    from snakelab.api.sweeps import sweep
    from snakelab.settings import parse_grid

    rows = {"grid": parse_grid(grid or ()), "agents": agent or (), "baseline": baseline}
    options: dict[str, Any] = rows | worlds | limits | machines
    show_sweep(partial(sweep, recipes, seeds=seeds, seed=seed, games=games, out=out, **options), code, as_json)

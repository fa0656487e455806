from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import say
from snakelab.errors import InputError


def command(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Run folders.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf; curves.png by default.")] = None,
    x: Annotated[str | None, Option(metavar="AXIS", help="generations, episodes, steps or seconds.")] = None,
    force: o.Force = False,
    code: o.Code = None,
) -> None:
    """Draw the learning curves of runs."""
    from snakelab.render.plots import plot_curves, plot_path
    from snakelab.training.run import open_run

    out, runs = plot_path(out, "curves", force), {str(folder): open_run(folder).metrics for folder in folders}
    for name, rows in runs.items():
        if not rows:
            raise InputError(f"{name} has no finished round to plot yet.")
    plot_curves(runs, out, x)
    say(f"Wrote {out}")

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import say


def command(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Run folders.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf; curves.png by default.")] = None,
    x: Annotated[str | None, Option(metavar="AXIS", help="generations, episodes, steps or seconds.")] = None,
    force: o.Force = False,
    code: o.Code = None,
) -> None:
    """Draw the learning curves of runs."""
    from snakelab.api.showing import plot
    from snakelab.render.plots import plot_path

    out = plot_path(out, "curves", force)
    plot(folders, x=x, out=out, force=force)
    say(f"Wrote {out}")

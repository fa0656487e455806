from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import say, working
from snakelab.errors import InputError


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="A run folder. It may still be training.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="A .gif or an .mp4; film.gif by default.")] = None,
    scenes: Annotated[int | None, Option(metavar="N", help="The most agents that play; 6 by default.")] = None,
    at: Annotated[
        str | None, Option(metavar="A,B,C", help="Or which: generations, episodes or steps, as the trainer counts.")
    ] = None,
    seed: o.Seed = 0,
    force: o.Force = False,
    code: o.Code = None,
) -> None:
    """Make a film of a run: its best agents play in turn, beside the growing curve."""
    from snakelab.api.films import film
    from snakelab.files import numbered

    try:
        chosen = None if at is None else [int(each) for each in at.split(",")]
    except ValueError:
        raise InputError(f"--at takes whole numbers with commas between, like 1,10,100, not {at!r:.60}.") from None
    out = out or next(path for path in numbered(Path("film.gif")) if not path.exists())
    with working(f"filming {run}"):
        made = film(run, out, at=chosen, scenes=scenes, seed=seed, force=force)
    say(f"Wrote {made}")

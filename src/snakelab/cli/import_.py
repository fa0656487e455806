from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import say


def command(
    *,
    source: Annotated[str, Argument(metavar="FILE", help="Another project's file, or a pasted line.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="A new file; NAME.safetensors by default.")] = None,
    rank: Annotated[int, Option(metavar="N", help="Which network of several. 0 is the champion.")] = 0,
    sense: o.Sense = None,
    moves: o.Moves = None,
    world: o.World,
    force: o.Force = False,
    code: o.Code = None,
) -> None:
    """Turn an original's file into an agent file."""
    from snakelab.api.conversion import import_agent

    say(f"Wrote {import_agent(source, out, rank=rank, sense=sense, moves=moves, force=force, **world)}")

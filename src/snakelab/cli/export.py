from pathlib import Path
from typing import Annotated

from typer import Option

from snakelab.cli import options as o
from snakelab.cli.output import say


def command(
    agent: o.Agent,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file; by default named as the original does.")
    ] = None,
    format_: Annotated[
        str | None, Option("--format", metavar="NAME", help="onnx, json, npz, population, best or recipe.")
    ] = None,
    force: o.Force = False,
    code: o.Code = None,
) -> None:
    """Write an agent or a run as an ONNX model, in an original's format, or as the recipe that trains it again."""
    from snakelab.api.conversion import export

    say(f"Wrote {export(agent, out, format=format_, force=force)}")

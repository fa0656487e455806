from pathlib import Path
from typing import Annotated

from typer import Option

from snakelab.cli import options as o
from snakelab.cli.output import say


def command(
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Share the lab at this address, like 0.0.0.0. Links then hold a token."),
    ] = None,
    port: Annotated[int, Option(metavar="N", help="0 takes any free one.")] = 8642,
    runs: Annotated[Path, Option(metavar="DIR", help="Where the runs are.")] = Path("runs"),
    bots: Annotated[Path | None, Option(metavar="FOLDER", help="Offer the bots in it. No sandbox.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Don't open a browser.")] = False,
    code: o.Code = None,
) -> None:
    """Open the lab in the browser: play, watch, look inside, and train live."""
    from snakelab.server.launch import serve

    serve(host, port, runs, not no_browser, code or [], bots, say)

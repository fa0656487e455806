from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import print_json, results


def command(
    what: Annotated[
        str | None,
        Argument(metavar="[WHAT]", help="recipes, agents, senses, rules or runs; or a recipe, for its settings."),
    ] = None,
    runs: Annotated[Path, Option(metavar="DIR", help="Where the runs are.")] = Path("runs"),
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """List recipes, agents, senses, rules and runs, or a recipe's settings."""
    from rich.table import Table
    from rich.text import Text

    from snakelab.api.listing import listings

    found = listings(what, runs)
    if as_json:
        print_json(found)
        return
    for title, rows in found.items():
        table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
        for column in rows[0] if rows else ():
            table.add_column(column, overflow="fold", no_wrap=column in ("name", "key"))
        for row in rows:
            table.add_row(*(Text("" if value is None else str(value)) for value in row.values()))
        results.print(Text(title.capitalize(), "bold"), table if rows else "  none yet", "", sep="\n")

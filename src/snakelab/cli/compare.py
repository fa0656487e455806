from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results, say
from snakelab.errors import InputError


def command(
    *,
    agents: Annotated[list[str], Argument(metavar="AGENT|FOLDER...", help=f"{o.AGENT_HELP} Or a folder of them.")],
    evaluation: o.Evaluation,
    plot: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf; compare.png by default.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the table for a spreadsheet.")] = None,
    move_time: Annotated[str, Option(metavar="TIME", help="The longest that a bot may take over a move.")] = "1s",
    world: o.World,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Rank agents and bots on one board, one rule set and the same seeds. Bots run with your rights: no sandbox."""
    from snakelab.api.entries import count_entries
    from snakelab.api.evaluation import compare
    from snakelab.files import output_path, printable, write_bytes
    from snakelab.render.plots import plot_comparison, plot_path, save_figure
    from snakelab.render.results import comparison_view, ranking_csv

    plot = plot_path(plot, "compare", evaluation["force"])
    if csv and output_path(csv, evaluation["force"]).resolve() in {
        Path(path).resolve() for path in (plot, evaluation["record"] or plot)
    }:
        raise InputError(f"{csv} can't hold the table as well. Give --csv a file of its own.")
    with counting_games(evaluation["games"] * count_entries(agents), printable(", ".join(agents))) as progress:
        ranking = compare(agents, progress=progress, move_time=move_time, **evaluation, **machines, **world)
    if as_json:
        reports, failures = [each.as_dict() for each in ranking], [each._asdict() for each in ranking.failures]
        print_json({"reports": reports, "failures": failures, "plot": str(plot) if ranking else None})
    else:
        results.print(comparison_view(ranking, ranking.failures))
    if csv:
        write_bytes(csv, ranking_csv(ranking))
    if not ranking:
        raise Exit(1)
    save_figure(plot_comparison(ranking), plot)
    say(f"\nWrote {plot}" + (f" and {csv}" if csv else ""))

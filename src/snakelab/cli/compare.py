from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results, say


def command(
    *,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=o.AGENT_HELP)],
    evaluation: o.Evaluation,
    plot: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf; compare.png by default.")] = None,
    world: o.World,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Judge agents on one board, one rule set and the same seeds."""
    from snakelab.api.evaluation import compare
    from snakelab.render.plots import plot_comparison, plot_path, save_figure
    from snakelab.render.results import comparison_view

    plot = plot_path(plot, "compare", evaluation["force"])
    with counting_games(evaluation["games"] * len(agents), ", ".join(agents)) as progress:
        reports = compare(agents, progress=progress, **evaluation, **machines, **world)
    if as_json:
        print_json({"reports": [report.as_dict() for report in reports], "plot": str(plot)})
    else:
        results.print(comparison_view(reports))
    save_figure(plot_comparison(reports), plot)
    say(f"\nWrote {plot}")

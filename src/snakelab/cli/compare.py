from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results, say


def command(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=o.AGENT_HELP)],
    games: o.Games = 1000,
    seed: o.Seed = 0,
    plot: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf; compare.png by default.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Save the games, agent after agent.")] = None,
    sense: o.Sense = None,
    board: o.Board = None,
    wrap: o.Wrap = None,
    map_: o.Map = None,
    rules: o.Rules = None,
    max_steps: o.MaxSteps = None,
    set_: o.Set = None,
    workers: o.Workers = None,
    ray: o.Ray = None,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Judge agents on one board, one rule set and the same seeds."""
    from snakelab.api.evaluation import compare
    from snakelab.render.plots import plot_comparison, plot_path
    from snakelab.render.results import comparison_view

    world, plot = o.world(board, wrap, map_, rules, max_steps, set_), plot_path(plot, "compare")
    with counting_games(games * len(agents)) as progress:
        reports = compare(
            agents,
            games=games,
            seed=seed,
            workers=workers,
            ray=ray,
            sense=sense,
            record=record,
            progress=progress,
            **world,
        )
    if as_json:
        print_json({"reports": [report.as_dict() for report in reports], "plot": str(plot)})
    else:
        results.print(comparison_view(reports))
    plot_comparison(reports, plot)
    say(f"\nWrote {plot}")

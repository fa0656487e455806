from pathlib import Path
from typing import Annotated

from typer import Option

from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results


def command(
    agent: o.Agent,
    games: o.Games = 1000,
    seed: o.Seed = 0,
    record: Annotated[Path | None, Option(metavar="FILE", help="Save the games in a new JSON Lines file.")] = None,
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
    """Judge an agent on fresh games."""
    from snakelab.api.evaluation import evaluate
    from snakelab.render.results import report_view

    world = o.world(board, wrap, map_, rules, max_steps, set_)
    with counting_games(games) as progress:
        report = evaluate(
            agent,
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
        print_json(report.as_dict())
    else:
        results.print(report_view(report))

from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results


def command(
    *,
    agent: o.Agent,
    evaluation: o.Evaluation,
    world: o.World,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Judge an agent on fresh games."""
    from snakelab.api.evaluation import evaluate
    from snakelab.render.results import report_view

    with counting_games(evaluation["games"]) as progress:
        report = evaluate(agent, progress=progress, **evaluation, **machines, **world)
    if as_json:
        print_json(report.as_dict())
    else:
        results.print(report_view(report))

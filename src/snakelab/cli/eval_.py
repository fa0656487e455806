from snakelab.cli import options as o
from snakelab.cli.output import counting_games, print_json, results


def command(
    *,
    agent: o.Agent,
    evaluation: o.Evaluation,
    worlds: o.Worlds,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Judge an agent on fresh games."""
    from snakelab.api.evaluation import compare
    from snakelab.render.results import boards_view, report_view

    with counting_games(evaluation["games"] * max(len(worlds["boards"]) + len(worlds["maps"]), 1), agent) as progress:
        reports = compare([agent], progress=progress, move_time=None, **evaluation, **machines, **worlds)
    if as_json:
        print_json({"reports": [each.as_dict() for each in reports]} if reports[1:] else reports[0].as_dict())
    else:
        results.print(boards_view(reports) if reports[1:] else report_view(reports[0]))

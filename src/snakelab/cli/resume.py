from pathlib import Path
from typing import Annotated

from typer import Argument

from snakelab.cli import options as o
from snakelab.cli.output import show_training


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The run folder.")],
    generations: o.Generations = None,
    episodes: o.Episodes = None,
    steps: o.Steps = None,
    time: o.Time = None,
    target_score: o.TargetScore = None,
    tensorboard: o.Tensorboard = False,
    workers: o.Workers = None,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run exactly where it stopped. A budget counts from the run's start."""
    from snakelab.api.training import BudgetOptions, open_run, resume

    run = open_run(folder)
    budget = BudgetOptions(
        generations=generations, episodes=episodes, steps=steps, time=time, target_score=target_score
    )
    show_training(
        run.recipe,
        run.folder.read_metrics(run.ledger.rounds),
        lambda watcher: resume(run, tensorboard=tensorboard, workers=workers, watcher=watcher, **budget),
        workers,
        code,
        as_json,
    )

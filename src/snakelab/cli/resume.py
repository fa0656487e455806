from pathlib import Path
from typing import Annotated

from typer import Argument

from snakelab.cli import options as o
from snakelab.cli.output import show_sweep, show_training
from snakelab.errors import InputError


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a run or of a sweep.")],
    generations: o.Generations = None,
    episodes: o.Episodes = None,
    steps: o.Steps = None,
    time: o.Time = None,
    target_score: o.TargetScore = None,
    tensorboard: o.Tensorboard = False,
    workers: o.Workers = None,
    ray: o.Ray = None,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run or a sweep exactly where it stopped. A budget counts from the run's start."""
    from snakelab.api.sweeps import is_sweep, resume_sweep
    from snakelab.api.training import BudgetOptions, open_run, resume

    budget = BudgetOptions(
        generations=generations, episodes=episodes, steps=steps, time=time, target_score=target_score
    )
    if is_sweep(folder):
        if tensorboard or any(value is not None for value in budget.values()):
            raise InputError("A sweep keeps its budget and settings. To change them, start another.")
        show_sweep(lambda watcher: resume_sweep(folder, workers=workers, ray=ray, watcher=watcher), code, as_json)
        return
    run = open_run(folder)
    show_training(
        run.recipe,
        run.folder.read_metrics(run.ledger.rounds),
        lambda watcher: resume(run, tensorboard=tensorboard, workers=workers, ray=ray, watcher=watcher, **budget),
        workers,
        code,
        as_json,
    )

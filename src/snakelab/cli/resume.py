from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from snakelab.cli import options as o
from snakelab.cli.output import show_sweep, show_training
from snakelab.errors import InputError


def command(
    *,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a run or of a sweep.")],
    limits: o.Limits,
    target_score: o.TargetScore = None,
    tensorboard: o.Tensorboard = False,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run or a sweep exactly where it stopped. A budget counts from the run's start."""
    from snakelab.api.sweeps import is_sweep, resume_sweep
    from snakelab.api.training import resume
    from snakelab.training.run import open_run

    budget: dict[str, Any] = limits | {"target_score": target_score}
    if is_sweep(folder):
        if tensorboard or any(value is not None for value in budget.values()):
            raise InputError("A sweep keeps its budget and settings. To change them, start another.")
        show_sweep(partial(resume_sweep, folder, **machines), code, as_json)
        return
    run = open_run(folder)
    start = partial(resume, run, tensorboard=tensorboard, **machines, **budget)
    show_training(run.recipe, run.folder.read_metrics(run.ledger.rounds), start, machines["workers"], code, as_json)

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import show_training


def command(
    *,
    recipe: Annotated[str, Argument(metavar="RECIPE", help="A name (see: snakelab list recipes) or a TOML file.")],
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same run.")] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="AGENT", help="Start from an agent, a population file or a run.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder; runs/RECIPE-DATE-TIME by default.")] = None,
    worlds: o.Worlds,
    limits: o.Limits,
    target_score: o.TargetScore = None,
    tensorboard: o.Tensorboard = False,
    machines: o.Machines,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Train a snake, and evaluate it on fresh games."""
    from snakelab.api.training import prepare, train

    prepared = prepare(
        recipe, seed=seed, start_from=start_from, tensorboard=tensorboard, target_score=target_score, **limits, **worlds
    )
    show_training(prepared, [], partial(train, prepared, out=out, **machines), machines["workers"], code, as_json)

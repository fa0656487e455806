from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import show_training


def command(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="A name (see: snakelab list recipes) or a TOML file.")],
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same run.")] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="AGENT", help="Start from an agent, a population file or a run.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder; runs/RECIPE-DATE-TIME by default.")] = None,
    board: o.Board = None,
    wrap: o.Wrap = None,
    map_: o.Map = None,
    rules: o.Rules = None,
    max_steps: o.MaxSteps = None,
    generations: o.Generations = None,
    episodes: o.Episodes = None,
    steps: o.Steps = None,
    time: o.Time = None,
    target_score: o.TargetScore = None,
    set_: o.Set = None,
    tensorboard: o.Tensorboard = False,
    workers: o.Workers = None,
    ray: o.Ray = None,
    code: o.Code = None,
    as_json: o.Json = False,
) -> None:
    """Train a snake, and evaluate it on fresh games."""
    from snakelab.api.training import prepare, train

    prepared = prepare(
        recipe,
        seed=seed,
        start_from=start_from,
        tensorboard=tensorboard,
        generations=generations,
        episodes=episodes,
        steps=steps,
        time=time,
        target_score=target_score,
        **o.world(board, wrap, map_, rules, max_steps, set_),
    )
    show_training(
        prepared,
        [],
        lambda watcher: train(prepared, out=out, workers=workers, ray=ray, watcher=watcher),
        workers,
        code,
        as_json,
    )

"""Results go to standard output, and progress and advice to standard error."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console

if TYPE_CHECKING:
    from snakelab.api.training import Run
    from snakelab.training.loop import Watcher
    from snakelab.training.trainer import Recipe

INTERRUPTED = 130

results = Console(highlight=False)
messages = Console(stderr=True, highlight=False)


def say(text: str) -> None:
    messages.print(text, markup=False, emoji=False, soft_wrap=True)


def print_json(data: Any) -> None:
    print(json.dumps(data))


@contextmanager
def counting_games(total: int) -> Iterator[Callable[[int], None]]:
    """A progress bar that appears only on a terminal, and only if the games take a while."""
    from rich.progress import Progress

    bar = Progress(console=messages, transient=True, redirect_stdout=False)
    task, start = bar.add_task("Playing", total=total), time.monotonic()

    def advance(done: int) -> None:
        if messages.is_terminal and time.monotonic() - start > 0.5:
            bar.start()
            bar.update(task, completed=done)

    try:
        yield advance
    finally:
        bar.live.stop()


def show_training(
    recipe: "Recipe",
    earlier: list[dict[str, Any]],
    start: "Callable[[Watcher], Run]",
    workers: int | None,
    code: list[Path] | None,
    as_json: bool,
) -> None:
    """Show a run as it trains, then its champion on fresh games."""
    from snakelab.api.evaluation import affordable_games, evaluate
    from snakelab.files import quoted
    from snakelab.render.progress import TrainingDisplay
    from snakelab.render.results import report_view
    from snakelab.training.loop import Interrupted

    with_code = "".join(f" --code {quoted(file)}" for file in code or ())
    display = TrainingDisplay(messages, f"{recipe.name} on {recipe.world}, seed {recipe.seed}", recipe.unit, earlier)
    try:
        with display.showing():
            run = start(display)
    except Interrupted as stop:
        say(f"{stop}{with_code}")
        raise typer.Exit(INTERRUPTED) from None
    say(f"The run has reached the end of its budget, and is saved in {run.path}\n")

    games = affordable_games(recipe.board)
    with counting_games(games) as progress:
        report = evaluate(run, games=games, seed=recipe.seed, workers=workers, progress=progress)
    if as_json:
        spent = {"steps": run.steps, "seconds": run.seconds}
        print_json({"run": str(run.path), "agent": str(run.folder.best), **spent, "eval": report.as_dict()})
        return
    results.print(report_view(report))
    path, further = quoted(run.path), 2 * run.ledger.spent[recipe.unit]
    say(f"\nWatch it:       snakelab watch {path}{with_code}")
    say(f"Plot its curve: snakelab plot {path}")
    say(f"Train it more:  snakelab resume {path} --{recipe.unit} {further}{with_code}")

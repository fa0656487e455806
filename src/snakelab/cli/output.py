"""Results go to standard output, and progress and advice to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console

if TYPE_CHECKING:
    from snakelab.api.sweeps import Sweep
    from snakelab.runs.sweep import Verdict
    from snakelab.training.run import Run
    from snakelab.training.trainer import Recipe

INTERRUPTED = 130

results = Console(highlight=False)
messages = Console(stderr=True, highlight=False)


def say(text: str) -> None:
    messages.print(text, markup=False, emoji=False, soft_wrap=True)


def print_json(data: Any) -> None:
    print(json.dumps(data))


@contextmanager
def working(doing: str, code: list[Path] | None = None) -> Iterator[None]:
    """What Ray or a user's code prints is no result. After Ctrl-C, any advice on going on is shown."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt as stop:
        say(f"{stop}{_repeating(code)}" if stop.args else f"Stopped while {doing}.")
        raise typer.Exit(INTERRUPTED) from None


@contextmanager
def counting_games(total: int, who: object) -> Iterator[Callable[[int], None]]:
    """A progress bar that appears only on a terminal, and only if the games take a while."""
    from rich.progress import Progress

    bar = Progress(console=messages, transient=True, redirect_stdout=False)
    task, start = bar.add_task("Playing", total=total), time.monotonic()

    def advance(done: int) -> None:
        if messages.is_terminal and time.monotonic() - start > 0.5:
            bar.start()
            bar.update(task, completed=done)

    try:
        with working(f"playing the games of {who}"):
            yield advance
    finally:
        bar.live.stop()


def _repeating(code: list[Path] | None) -> str:
    from snakelab.files import quoted

    return "".join(f" --code {quoted(file)}" for file in code or ())


def show_sweep(start: "Callable[..., Sweep]", code: list[Path] | None, as_json: bool) -> None:
    """A line for each trial as it ends, and then the table."""
    from snakelab.render.sweeps import sweep_view

    def note(trial: str, verdict: "Verdict", left: int) -> None:
        say(f"{trial}: mean {verdict.mean_score:.2f}, {verdict.win_rate:.1%} wins. {left:,} to go.")

    with working("preparing the sweep", code):
        sweep = start(watcher=note)
    if as_json:
        print_json({"sweep": str(sweep.path), **sweep.results.model_dump(mode="json")})
    else:
        say("")
        results.print(sweep_view(sweep.results))
    say(f"\nThe runs, table.csv, runs.csv and curves.png are in {sweep.path}")


def show_training(
    recipe: "Recipe",
    earlier: list[dict[str, Any]],
    start: "Callable[..., Run]",
    workers: int | None,
    code: list[Path] | None,
    as_json: bool,
) -> None:
    """Show a run as it trains, then its champion on fresh games."""
    from snakelab.agents import agent_name
    from snakelab.api.evaluation import affordable_games, evaluate
    from snakelab.files import quoted
    from snakelab.render.progress import TrainingDisplay
    from snakelab.render.results import report_view

    with_code = _repeating(code)
    display = TrainingDisplay(messages, f"{recipe.name} on {recipe.world}, seed {recipe.seed}", recipe.unit, earlier)
    with working(f"preparing {recipe.name} with the sense '{recipe.sense}'", code), display.showing():
        run = start(watcher=display)
    say(f"The run has reached the end of its budget, and is saved in {run.path}\n")

    games, spent = affordable_games(recipe.board), run.ledger.spent
    with counting_games(games, run.path) as progress:
        report = evaluate(run, games=games, seed=recipe.seed, workers=workers, progress=progress)
    if as_json:
        used = {"steps": spent["steps"], "seconds": spent["seconds"]}
        print_json({"run": str(run.path), "agent": str(run.folder.best), **used, "eval": report.as_dict()})
        return
    results.print(report_view(report))
    path, further = quoted(run.path), 2 * spent[recipe.unit]
    say(f"\nWatch it:       snakelab watch {quoted(agent_name(run.path))}{with_code}")
    say(f"Plot its curve: snakelab plot {path}")
    say(f"Train it more:  snakelab resume {path} --{recipe.unit} {further}{with_code}")

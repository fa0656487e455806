"""Sweeps: many recipes, boards, settings and seeds at one budget, to learn which is better."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack, cast

from snakelab.agents import BUILT_IN_PREFIX, agent_name, built_in_names
from snakelab.agents.fingerprint import changed_sense, fingerprint_of
from snakelab.api.evaluation import MAX_GAMES, affordable_games, evaluate
from snakelab.api.loading import load
from snakelab.api.sweep_design import Grid, from_anywhere, plan_entries, require_distinct
from snakelab.api.training import BudgetOptions, begun, take_budget
from snakelab.arena.cluster import connected
from snakelab.errors import InputError, require_kind, require_known, require_range
from snakelab.files import PathLike, as_path, new_folder, require_vacant, sole_writer, write_bytes
from snakelab.game import MAX_SEED, BoardLike, PlayOptions, WorldOptions, each_board
from snakelab.runs.folder import DEFAULT_PARENT, RunFolder, how_to_resume
from snakelab.runs.standings import Results, results_of
from snakelab.runs.sweep import MAX_RUNS, Design, Entry, SweepFolder, Verdict
from snakelab.senses.catalogue import find_sense
from snakelab.training.cluster import train_on_cluster
from snakelab.training.recipe import complete, find_draft
from snakelab.training.run import Run, resume_until_diverged, train_until_diverged
from snakelab.training.trainer import Recipe

SweepWatcher = Callable[[str, Verdict, int], None]
"""Is told the name and verdict of each trial as it ends, and how many are left."""


class SweepOptions(PlayOptions, BudgetOptions, total=False):
    pass


@dataclass(frozen=True)
class Sweep:
    """A sweep's folder, read as it is now."""

    folder: SweepFolder

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def results(self) -> Results:
        return results_of(self.folder)

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        from snakelab.render.notebook import as_html
        from snakelab.render.sweeps import sweep_view

        return as_html(sweep_view(self.results))


def is_sweep(path: PathLike) -> bool:
    return SweepFolder(Path(path)).file.is_file()


def open_sweep(path: PathLike) -> Sweep:
    SweepFolder(as_path(path)).read_design()
    return Sweep(SweepFolder(Path(path)))


def sweep(
    recipes: Sequence[PathLike],
    *,
    seeds: int = 5,
    seed: int = 0,
    boards: Sequence[BoardLike] = (),
    maps: Sequence[PathLike] = (),
    grid: Grid | None = None,
    agents: Sequence[PathLike] = (),
    baseline: str | None = None,
    games: int | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    ray: str | None = None,
    watcher: SweepWatcher | None = None,
    **options: Unpack[SweepOptions],
) -> Sweep:
    """Train each recipe on each board, at each point of the grid, with `seeds` seeds from `seed` on.

    The champions, and the fixed `agents`, are judged on the same fresh games. `baseline` is a row's label; by
    default it is the first. If `out` holds this very sweep already, it goes on.
    """
    rest: dict[str, Any] = dict(options)
    require_known("option", rest, SweepOptions.__annotations__)
    for given in (recipes, agents):
        require_kind(given, list | tuple, "recipes, boards and agents are each a list")
    for agent in agents:
        require_kind(agent, str | os.PathLike, "A sweep keeps its agents by name, so each must be built in or saved")
    require_range("The number of recipes", len(recipes), 1, MAX_RUNS)
    require_range("The number of seeds", seeds, 1, MAX_RUNS)
    require_range("The seed", seed, 0, MAX_SEED - seeds)
    budget = take_budget(rest)
    places = each_board(boards, maps, cast(WorldOptions, rest))
    entries = plan_entries(
        [find_draft(recipe) for recipe in recipes], places, {} if grid is None else grid, budget, seeds
    )
    entries += _fixed_entries(agents, entries)
    require_distinct(entries)
    labels = {entry.label for entry in entries}
    require_known("baseline", [] if baseline is None else [baseline], labels)
    if games is not None:
        require_range("The number of games", games, 1, MAX_GAMES)
    entries = [entry.model_copy(update={"games": games or affordable_games(entry.board)}) for entry in entries]
    design = Design(entries=entries, seeds=[*range(seed, seed + seeds)], baseline=baseline or entries[0].label)
    with connected(ray):
        folder = SweepFolder(new_folder(None if out is None else as_path(out), DEFAULT_PARENT, "sweep"))
        _require_room(folder, design)
        with sole_writer(folder.path):
            _require_room(folder, design)
            folder.write_design(design)
        return resume_sweep(folder.path, workers=workers, ray=ray, watcher=watcher)


def _fixed_entries(agents: Sequence[PathLike], trained: Sequence[Entry]) -> list[Entry]:
    entries = []
    for world in dict.fromkeys(entry.world for entry in trained):
        for source in map(agent_name, agents):
            load(source, board=world.board).require_fit(world.board)
            taken = any(entry.label == source for entry in trained)
            label = f"agent {source}" if taken else source
            entries.append(Entry(label=label, board=world.board, rules=world.rules, agent=from_anywhere(source)))
    return entries


def _without_fingerprints(design: Design) -> dict[str, Any]:
    return design.model_dump(exclude={"entries": {"__all__": {"fingerprint"}}})


def _require_room(folder: SweepFolder, design: Design) -> None:
    if not folder.file.exists():
        require_vacant(folder.path, folder.file)
    elif _without_fingerprints(folder.read_design()) != _without_fingerprints(design):
        raise InputError(
            f"{folder.path} holds another sweep. Choose another --out, or go on with: {how_to_resume(folder.path)}"
        )


def resume_sweep(
    path: PathLike, *, workers: int | None = None, ray: str | None = None, watcher: SweepWatcher | None = None
) -> Sweep:
    """Finish whatever a sweep has left, and write its tables and its plot."""
    from snakelab.render.plots import save_figure
    from snakelab.render.sweeps import plot_sweep, runs_csv, table_csv

    folder = open_sweep(path).folder
    design = folder.read_design()
    # Seed after seed, so that the table has every row early.
    trials = sorted(
        (turn, index, trial, seed)
        for index in range(len(design.entries))
        for turn, (trial, seed) in enumerate(design.trials(index).items())
    )
    with sole_writer(folder.path), connected(ray):
        left = {
            trial: (design.entries[index], seed) for _, index, trial, seed in trials if not folder.read_verdict(trial)
        }
        for entry, _ in left.values():
            _require_same_sense(entry)
        try:
            for done, (trial, diverged) in enumerate(_as_ready(folder, left, workers, ray), 1):
                verdict = _judge(left[trial][0], folder.run(trial), diverged, workers)
                folder.write_verdict(trial, verdict)
                if watcher:
                    watcher(trial, verdict, len(left) - done)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Stopped and saved. Go on with: {how_to_resume(folder.path)}") from None
        results = results_of(folder)
        write_bytes(folder.path / "table.csv", table_csv(results))
        write_bytes(folder.path / "runs.csv", runs_csv(results))
        save_figure(plot_sweep(results), folder.path / "curves.png")
    return Sweep(folder)


def _require_same_sense(entry: Entry) -> None:
    """Runs with the old and the new sense would be averaged in one row."""
    if entry.recipe and entry.fingerprint:
        sense = find_sense(entry.recipe["sense"])
        if not entry.fingerprint.matches(fingerprint_of(sense, entry.board)):
            raise changed_sense(sense.name, "Put the old one back, or start another sweep with the new one.")


def _judge(entry: Entry, folder: RunFolder, diverged: bool, workers: int | None) -> Verdict:
    """A run that diverged is judged by the champion that it had by then, or else by a network of zeros."""
    run = Run(folder)
    agent = (BUILT_IN_PREFIX * (entry.agent in built_in_names()) + (entry.agent or "")) or (
        run.champion if folder.best.exists() else run.recipe.blank_agent()
    )
    report = evaluate(agent, games=entry.games, board=entry.board, rules=entry.rules, workers=workers)
    return Verdict.of(report, run.metrics, diverged)


def _laid_out(folder: RunFolder, recipe: Recipe) -> RunFolder:
    if not folder.recipe.exists():
        with begun(recipe) as training, RunFolder.create(folder.path, recipe.name).writing():
            training.lay_out(folder)
    return folder


def _train_here(folder: RunFolder, recipe: Recipe, workers: int | None) -> tuple[RunFolder, bool]:
    if folder.recipe.exists():
        return folder, resume_until_diverged(folder, workers)
    with begun(recipe, workers=workers) as training, RunFolder.create(folder.path, recipe.name).writing():
        return folder, train_until_diverged(training, folder)


def _as_ready(
    folder: SweepFolder, left: dict[str, tuple[Entry, int | None]], workers: int | None, ray: str | None
) -> Iterator[tuple[str, bool]]:
    """Each trial once it can be judged: a fixed agent at once, and a run when it has trained or diverged."""
    yield from ((trial, False) for trial, (entry, _) in left.items() if not entry.recipe)
    runs = (
        (folder.run(trial), complete(entry.recipe | {"seed": seed}))
        for trial, (entry, seed) in left.items()
        if entry.recipe
    )
    ended = (
        (_train_here(*run, workers) for run in runs)
        if ray is None
        else train_on_cluster(_laid_out(*run) for run in runs)
    )
    yield from ((run.path.name, diverged) for run, diverged in ended)

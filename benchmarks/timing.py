"""What the benchmarks share."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np

import snakelab

ID = "snakelab/Snake-v0"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of several timings."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def rate(step: Callable[[int], object], games: int, duration: float = 0.6) -> float:
    """Game steps a second: the best of five spells."""
    best, turn = 0.0, 0
    step(turn)
    for _ in range(5):
        start, first = time.perf_counter(), turn
        while time.perf_counter() - start < duration / 5:
            for _ in range(20):
                step(turn := turn + 1)
        best = max(best, (turn - first) * games / (time.perf_counter() - start))
    return best


def brief(number: float) -> str:
    """To three figures, like 13.6M."""
    scale, suffix = (1e6, "M") if number >= 999_500 else (1e3, "k") if number >= 999.5 else (1, "")
    return f"{float(f'{number / scale:.3g}'):g}{suffix}"


def times(ours: float, theirs: float) -> str:
    return f"{ours / theirs:,.{0 if ours >= 20 * theirs else 1 if ours >= 5 * theirs else 2}f} times"


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)


def row(*cells: str | float) -> None:
    print(f"| {' | '.join(cell if isinstance(cell, str) else brief(cell) for cell in cells)} |", flush=True)


def show(title: str, ours: float, theirs: float | None = None) -> None:
    ratio = f"  against {theirs:12,.0f}: {ours / theirs:.1f} times" if theirs else ""
    print(f"{title:60}{ours:13,.0f} steps/s{ratio}", flush=True)


def peer(name: str) -> float | None:
    """The number that the program of this name in the folder of `--peers` prints last, if there is one."""
    folder = os.environ.get("SNAKELAB_PEERS")
    program = folder and shutil.which(name, path=folder)
    return float(subprocess.check_output([program]).split()[-1]) if program else None


def timed_command(*arguments: object, **variables: str) -> tuple[float, float]:
    """Run the command line, and return its seconds and its peak memory in MB.

    If it had to compile, and was given no cache folder of its own, it is run again without the files that it made.
    """
    line, before = [sys.executable, "-m", "snakelab", *map(str, arguments)], set(Path().iterdir())
    # A child starts with its parent's peak, so a small process has to stand between.
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    for last in ("NUMBA_CACHE_DIR" in variables, True):
        done = subprocess.run(
            [sys.executable, "-S", "-c", script, *line], capture_output=True, text=True, env=os.environ | variables
        )
        if done.returncode:
            raise RuntimeError(f"{' '.join(line[2:])} failed:\n{done.stderr}")
        if last or "Compiling" not in done.stderr:
            break
        for path in set(Path().iterdir()) - before:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    taken, peak = map(float, done.stdout.split())
    return taken, peak


def command(*arguments: object, **variables: str) -> float:
    """Run the command line, and return its peak memory in MB."""
    return timed_command(*arguments, **variables)[1]


def playing_rate(agent: object, **options: object) -> float:
    report = snakelab.evaluate(agent, **{"workers": 1, **options})
    return report.steps / report.seconds


def training_rate(recipe: str, **options: object) -> float:
    """From the end of the first round, which may compile."""
    first, *_, last = snakelab.train(recipe, seed=11, **options).metrics
    return (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"])


def vector_rate(games: int, **options: object) -> float:
    """With random moves. Each result is kept until the next has come, as a caller's would be."""
    envs, latest = gymnasium.make_vec(ID, games, **options), [None]
    envs.reset(seed=0)
    turns = 997 if games <= 1024 else 97
    actions = list(np.random.default_rng(0).integers(envs.single_action_space.n, size=(turns, games)))

    def step(turn: int) -> None:
        latest[0] = envs.step(actions[turn % turns])

    try:
        return rate(step, games)
    finally:
        envs.close()


def single_rate(**options: object) -> float:
    env = gymnasium.make(ID, **options)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=99_991).tolist()

    def step(turn: int) -> None:
        _, _, terminated, truncated, _ = env.step(actions[turn % 99_991])
        if terminated or truncated:
            env.reset()

    return rate(step, 1)

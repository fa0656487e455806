"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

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


def rate(step: Callable[[int], object], games: int, duration: float = 1.5) -> float:
    """Game steps a second, after a warm-up."""
    for turn in range(20):
        step(turn)
    start, turn = time.perf_counter(), 0
    while time.perf_counter() - start < duration:
        for _ in range(20):
            step(turn := turn + 1)
    return turn * games / (time.perf_counter() - start)


def show(title: str, ours: float, theirs: float | None = None) -> None:
    ratio = f"  against {theirs:12,.0f}: {ours / theirs:.1f} times" if theirs else ""
    print(f"{title:60}{ours:13,.0f} steps/s{ratio}", flush=True)


def command(*arguments: object, **variables: str) -> float:
    """Run the command line, and return its peak memory in MB."""
    line = [sys.executable, "-m", "snakelab", *map(str, arguments)]
    # A child starts with its parent's peak, so a small process has to stand between.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output(
        [sys.executable, "-S", "-c", script, *line], stderr=subprocess.DEVNULL, env=os.environ | variables
    )
    return int(peak) / 1024


def playing_rate(agent: object, **options: object) -> float:
    report = snakelab.evaluate(agent, **{"workers": 1, **options})
    return report.steps / report.seconds


def training_rate(recipe: str, **options: object) -> float:
    """From the end of the first round, which may compile."""
    first, *_, last = snakelab.train(recipe, seed=11, **options).metrics
    return (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"])


def vector_rate(games: int, **options: object) -> float:
    envs = gymnasium.make_vec(ID, games, **options)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(97, games))
    return rate(lambda turn: envs.step(actions[turn % 97]), games)


def single_rate(**options: object) -> float:
    env = gymnasium.make(ID, **options)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=99_991).tolist()

    def step(turn: int) -> None:
        _, _, terminated, truncated, _ = env.step(actions[turn % 99_991])
        if terminated or truncated:
            env.reset()

    return rate(step, 1)

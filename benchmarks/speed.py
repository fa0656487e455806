"""Steps a second and start-up times, through the command line and through Python.

python benchmarks/speed.py [AGENT]     AGENT: a network for the rays sense; by default one is trained
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import snakelab


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of several timings."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: str, **variables: str) -> None:
    line = [sys.executable, "-m", "snakelab", *arguments]
    subprocess.run(line, check=True, capture_output=True, env=os.environ | variables)


def show_rate(title: str, agent: object, **options: object) -> None:
    report = snakelab.evaluate(agent, **{"workers": 1, **options})
    print(f"{title:58}{report.steps / report.seconds:14,.0f} steps/s", flush=True)


def main(folder: Path) -> None:
    start = time.perf_counter()
    run = snakelab.train("rays", seed=11, out=folder / "run")
    print(f"{'train rays, all cores':58}{run.steps / (time.perf_counter() - start):14,.0f} steps/s")
    agent = sys.argv[1] if len(sys.argv) > 1 else str(run.path)

    show_rate("rays network, 30x30, one worker", agent, games=2000)
    show_rate("rays network, 30x30, two workers", agent, games=2000, workers=2)
    show_rate("rays network, 30x30, ten times the games", agent, games=20000)
    show_rate("rays network, 95x95", agent, board="95x95", games=5000)
    show_rate("rays network, 1000x1000", agent, board="1000x1000", games=5000)
    show_rate("rays network, stepped from Python", snakelab.load(agent).act, board="30x30", rules="rays", games=20)
    for board in ("10x10", "32x32", "10^6"):
        show_rate(f"random, {board}", "random", board=board, games=200_000)
    for board, games in (("10x10", 200), ("32x32", 4), ("3^6", 4)):
        show_rate(f"greedy, {board}", "greedy", board=board, games=games)

    evaluation = "eval", agent, "--games", "10"
    for title, time_taken in {
        "snakelab --help": seconds(lambda: command("--help"), 5),
        "snakelab eval, 10 games": seconds(lambda: command(*evaluation), 5),
        "the same with the first compile": seconds(lambda: command(*evaluation, NUMBA_CACHE_DIR=str(folder / "cache"))),
    }.items():
        print(f"{title:58}{time_taken:14.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

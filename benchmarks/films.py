"""A film of a run of 1,000 generations, as a GIF and as an MP4. Each must take under 30 s and 500 MB."""

import contextlib
import tempfile
import time
from pathlib import Path

from timing import command

import snakelab
from snakelab.render.video import kinds


def main() -> None:
    # A small population trains quickly, and leaves as many champions and rows to read as a large one.
    small = {"trainer.population": 60, "trainer.games": 2, "validation.games": 10}
    run = snakelab.train("rays", generations=1000, seed=1, set=small)
    command("film", run.path, "--scenes", 1)  # This one compiles.
    for kind in kinds():
        out, start = Path(f"learning.{kind}"), time.perf_counter()
        peak = command("film", run.path, "--out", out)
        taken, size = time.perf_counter() - start, out.stat().st_size / 1e6
        print(f"snakelab film, 1,000 generations, {kind}: {taken:5.1f} s, {peak:4.0f} MB; a file of {size:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main()

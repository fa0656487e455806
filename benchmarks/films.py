"""A film of a run of 1,000 generations, as a GIF and as an MP4. Each must take under 30 s and 500 MB."""

import contextlib
import tempfile
from pathlib import Path

from timing import row, table, timed_command

import snakelab
from snakelab.render.video import kinds


def main() -> None:
    # A small population trains quickly, and leaves as many champions and rows to read as a large one.
    small = {"trainer.population": 60, "trainer.games": 2, "validation.games": 10}
    run = snakelab.train("rays", generations=1000, seed=1, set=small)
    table("`snakelab film` of 1,000 generations", "Time", "Peak memory", "File")
    for kind in kinds():
        out = Path(f"learning.{kind}")
        taken, peak = timed_command("film", run.path, "--out", out)
        row(f"`.{kind}`", f"{taken:.1f} s", f"{peak:.0f} MB", f"{out.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main()

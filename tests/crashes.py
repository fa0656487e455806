"""Killing a training process at random moments, and going on."""

import random
import subprocess
import sys
import time

from labs import until

import snakelab

_COMMAND = """
import sys, snakelab.cli, snakelab.training.loop
snakelab.training.loop.CHECKPOINT_SECONDS = float(sys.argv.pop(1))
snakelab.cli.main()
"""


def crash_again_and_again(arguments, path, kills, longest, checkpoint_seconds=10):
    """Yield the run after each kill, with the seconds of training that it lost.

    Each process is killed within `longest` seconds of its first write to the run, unless the run ends first.
    """
    dice = random.Random(0)
    for _ in range(kills):
        began = (path / "recipe.toml").exists()
        command = ["resume", path] if began else ["train", *arguments, "--out", path]
        before = snakelab.open_run(path).seconds if began else 0
        stamp = (path / "recipe.toml").stat().st_mtime_ns if began else None
        line = [sys.executable, "-c", _COMMAND, str(checkpoint_seconds), *map(str, command), "--workers=1"]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                until(lambda stamp=stamp: [f for f in path.glob("recipe.toml") if f.stat().st_mtime_ns != stamp])
                time.sleep(worked := dice.uniform(0, longest))
                if process.poll() is not None:
                    assert process.returncode == 0
                    return
            finally:
                process.kill()
        run = snakelab.open_run(path)
        yield run, worked - (run.seconds - before)

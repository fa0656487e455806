"""Kill each trainer 20 times, and see what is lost and whether it ends with the same champion.

python benchmarks/kills.py [TRAINER ...]
"""

import sys
import tempfile
from pathlib import Path

from scaffolding import crash_again_and_again

import snakelab

KILLS = 20
CASES = {  # recipe, steps, settings, and the longest life in seconds
    "genetic": ("compact", 230_000_000, {}, 0.6),
    "cma": ("universal", 35_000_000, {"board.shape": "4x4", "trainer.boards": "3x3x3"}, 0.6),
    "q-learning": ("q-table", 120_000_000, {"validation.every": 2000}, 0.6),
    "dqn": ("dqn", 12_000_000, {}, 2.5),
    "ppo": ("ppo", 12_000_000, {"board.shape": "5x5", "trainer.retries": 5}, 2.5),
    "sb3": ("sb3-ppo", 10**9, {}, 1),
}

if __name__ == "__main__":
    for kind in sys.argv[1:] or CASES:
        recipe, steps, changes, longest = CASES[kind]
        arguments = [recipe, "--steps", steps, *(f"--set={key}={value}" for key, value in changes.items())]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "killed"
            # This comes first, so that no life is spent on compiling.
            whole = snakelab.train(recipe, steps=1 if kind == "sb3" else steps, set=changes, out=Path(folder) / "whole")
            # Short lives with frequent checkpoints put kills inside writes. The last life has the usual 10 s.
            lost = [each for _, each in crash_again_and_again(arguments, path, KILLS - 1, longest, 0.1)]
            lost += [each for _, each in crash_again_and_again(arguments, path, 1, 15)]
            kept, verdict = snakelab.open_run(path).seconds, "not exact by design"
            if kind != "sb3":
                same = snakelab.resume(path).folder.best.read_bytes() == whole.folder.best.read_bytes()
                verdict = "the same champion" if same else "ANOTHER CHAMPION"
            print(
                f"{kind}: {len(lost)} kills kept {kept:.0f} s and lost {max(lost):.1f} s at most; {verdict}", flush=True
            )

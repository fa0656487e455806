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
    "genetic": ("compact", 100_000_000, {}, 1),
    "cma": ("universal", 25_000_000, {"board.shape": "4x4", "trainer.boards": "3x3x3"}, 1),
    "q-learning": ("q-table", 100_000_000, {"validation.every": 2000}, 1),
    "ppo": ("ppo", 12_000_000, {"board.shape": "5x5", "trainer.retries": 5}, 3.5),
    "sb3": ("sb3-ppo", 10**9, {}, 3),
}

if __name__ == "__main__":
    for kind in sys.argv[1:] or CASES:
        recipe, steps, changes, longest = CASES[kind]
        arguments = [recipe, "--steps", steps, *(f"--set={key}={value}" for key, value in changes.items())]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "killed"
            # Short lives with frequent checkpoints put kills inside writes. The last lives have the usual 10 s.
            lost = [each for _, each in crash_again_and_again(arguments, path, KILLS - 2, longest, 0.1)]
            opened = [*lost, *(each for _, each in crash_again_and_again(arguments, path, 2, 8 + longest))]
            verdict = "not exact by design"
            if kind != "sb3":
                whole = snakelab.train(recipe, steps=steps, set=changes, out=Path(folder) / "whole")
                same = snakelab.resume(path).folder.best.read_bytes() == whole.folder.best.read_bytes()
                verdict = "the same champion" if same else "ANOTHER CHAMPION"
            print(f"{kind}: opened after {len(opened)} kills, lost {max(opened):.1f} s at most, {verdict}", flush=True)

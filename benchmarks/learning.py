"""How well each recipe learns: its champion on 1,000 fresh games, for several training seeds.

python benchmarks/learning.py [CASE ...]
"""

import sys
import tempfile
import time
from statistics import median
from typing import Any, NamedTuple

import snakelab


class Case(NamedTuple):
    recipe: str
    options: dict[str, Any]
    seeds: range


_PPO_BOARDS = "5x5", "6x6", "10x10", "4x4x4", "5^3", "3^6"
CASES = {
    "rays": Case("rays", {"generations": 150}, range(11, 16)),
    "compact": Case("compact", {}, range(11, 16)),
    "move-scorer": Case("move-scorer", {}, range(11, 16)),
    "rays-tuned": Case("rays-tuned", {}, range(11, 14)),
    "q-table": Case("q-table", {}, range(11, 16)),
    "dqn": Case("dqn", {}, range(11, 16)),
    **{f"ppo-{board}": Case("ppo", {"board": board}, range(11, 14)) for board in _PPO_BOARDS},
    **{
        f"ppo-{board}-whole": Case("ppo", {"board": board, "set": {"trainer.subsample": 1}}, range(11, 14))
        for board in ("6x6", "10x10", "4x4x4")
    },
}


def measure(name: str, case: Case) -> None:
    means = []
    for seed in case.seeds:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            run = snakelab.train(case.recipe, seed=seed, out=folder, **case.options)
            seconds = time.perf_counter() - start
            report = snakelab.evaluate(run, games=1000, seed=seed)
            means.append(report.mean_score)
            to_win = f" in {report.mean_steps_to_win:,.0f} steps" if report.mean_steps_to_win else ""
            print(
                f"{name} seed {seed}: mean {report.mean_score:.1f}, wins {report.win_rate:.1%}{to_win}, "
                f"assist {report.assist}; {run.steps / 1e6:,.1f}M steps in {seconds:.1f} s",
                flush=True,
            )
    print(f"{name}: median {median(means):.1f}, lowest {min(means):.1f}\n", flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or CASES:
        measure(chosen, CASES[chosen])

"""Let `perfect` play 100,000 games over every box of up to 200 cells in 2 to 6 dimensions, and count its losses.

python benchmarks/promise.py
"""

import sys

from scaffolding import promised_worlds

import snakelab

GAMES, SEED = 100_000, 11

if __name__ == "__main__":
    worlds, played, lost = promised_worlds(200), 0, 0
    for index, options in enumerate(worlds):
        report = snakelab.evaluate("perfect", games=-(-GAMES // len(worlds)), seed=SEED + index, **options)
        played, lost = played + report.games, lost + report.games - report.endings["won"]
        if report.win_rate < 1:
            print(f"Lost on {report.world} with seed {report.seed}", flush=True)
    print(f"{lost} of {played:,} games lost, in {len(worlds):,} worlds")
    sys.exit(bool(lost))

"""Let `perfect` play 100,000 games over every small box and start length that it promises, and count its losses.

python benchmarks/promise.py --cells 64

It also checks that the opening finds a cycle from every straight start on those boxes, wherever the first food is.
"""

import argparse
import sys

from scaffolding import failed_openings, promised_worlds

import snakelab

SEED = 11

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=64, help="of the largest box")
    parser.add_argument("--games", type=int, default=100_000)
    arguments = parser.parse_args()
    worlds, played, lost, openings, failed = promised_worlds(arguments.cells, lengths=(1, 2, 3, 4)), 0, 0, 0, 0
    for index, options in enumerate(worlds):
        games = -(-arguments.games // len(worlds))
        report = snakelab.evaluate("perfect", games=games, seed=SEED + index, workers=1, **options)
        played, lost = played + report.games, lost + report.games - report.endings.get("won", 0)
        failures, tried = failed_openings(report.world)
        openings, failed = openings + tried, failed + failures
        if report.win_rate < 1 or report.caveat or failures:
            print(f"Failed on {report.world} with seed {report.seed}. {report.caveat}", flush=True)
    print(f"{lost} of {played:,} games lost and {failed} of {openings:,} openings failed, in {len(worlds):,} worlds")
    sys.exit(bool(lost or failed))

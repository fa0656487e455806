"""The computing that `perfect` takes: odd boards beside even ones, twanvl/snake beside it, and its first compile.

python benchmarks/solver.py --twanvl PROGRAM --release SOURCE --huge
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time

import snakelab

GAMES = 12


def per_game(board: str, rules: str, games: int) -> float:
    start = time.process_time()
    report = snakelab.evaluate("perfect", board=board, rules=rules, games=games, seed=1, workers=1)
    seconds = (time.process_time() - start) / games
    print(f"{board}, {rules}: {seconds:.4f} s and {report.mean_steps_to_win:,.0f} steps a game", flush=True)
    return seconds


def processor_seconds(*line: str, **variables: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(line, check=True, capture_output=True, env=os.environ | variables)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def first_compile(**variables: str) -> float:
    """What the first run of a command takes beyond the second."""
    with tempfile.TemporaryDirectory() as cache:
        line = sys.executable, "-m", "snakelab", "eval", "perfect", "--games", "1"
        first, second = (processor_seconds(*line, NUMBA_CACHE_DIR=cache, **variables) for _ in range(2))
    return first - second


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--twanvl", help="twanvl/snake's program, built with -O3 -march=native -DNDEBUG")
    parser.add_argument("--release", help="the src folder of another version of snakelab")
    parser.add_argument("--huge", action="store_true", help="also play one game of 100x100")
    options = parser.parse_args()

    snakelab.evaluate("perfect", games=1)
    print(f"15x17 takes {per_game('15x17', 'standard', 100) / per_game('16x16', 'standard', 100):.2f} times 16x16")
    ours = per_game("30x30", "strict", GAMES)
    if options.twanvl:
        theirs = processor_seconds(options.twanvl, "cell-variant", "-n", str(GAMES), "-j", "1") / GAMES
        print(f"twanvl/snake: {theirs:.4f} s a game, of which ours is {ours / theirs:.2f}")
    print(f"The first compile: {(ours := first_compile()):.1f} s", flush=True)
    if options.release:
        theirs = first_compile(PYTHONPATH=options.release)
        print(f"That of the other version: {theirs:.1f} s, of which ours is {ours / theirs:.2f}")
    if options.huge:
        per_game("100x100", "strict", 1)

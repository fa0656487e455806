"""Tune the costs of `perfect` on some boards of one kind, and print them for src/snakelab/agents/solving/tuning.toml.

python benchmarks/costs.py 20x20! 24x24! --meals 2000 --generations 100

With ! the rules are `strict`, and with w the board wraps.
"""

import argparse
import time
from contextlib import ExitStack

import numpy as np
from cmaes import CMA

import snakelab
from snakelab.agents.solving.tuning import tuning_for
from snakelab.arena.arena import Arena
from snakelab.game import Purpose, World, series

POPULATION = 32


def world_named(name: str) -> World:
    return World().but(board=name.rstrip("w!"), wrap="w" in name, rules="strict" if "!" in name else "standard")


def loss(arena: Arena, costs: np.ndarray, key: int, options: argparse.Namespace) -> tuple[float, float]:
    """The logarithms of the steps and of the computing that a game takes."""
    games, start = max(options.meals // arena.world.board.size, 1), time.process_time()
    steps = arena.play(key, games, genomes=costs[None]).steps.mean()
    return np.log(steps), np.log((time.process_time() - start) / games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="+", type=world_named)
    parser.add_argument("--meals", type=int, default=2000, help="for each candidate on each board")
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--sigma", type=float, default=0.3)
    parser.add_argument("--haste", type=float, default=0.02, help="the share of steps that e times the speed is worth")
    options = parser.parse_args()

    start, means, results = tuning_for(options.boards[0].board), [], []
    search = CMA(np.array([*start["empty"], *start["full"]], float), options.sigma, population_size=POPULATION, seed=0)
    with ExitStack() as stack:
        arenas = [stack.enter_context(Arena(snakelab.load("perfect"), world, 1)) for world in options.boards]
        arenas[0].warm_up()
        for generation in range(options.generations):
            genes, key = [search.ask() for _ in range(POPULATION)], series(generation, Purpose.TRAINING)
            results.append(np.array([[loss(arena, costs, key, options) for arena in arenas] for costs in genes]))
            search.tell(list(zip(genes, results[-1].mean(axis=1) @ [1, options.haste], strict=True)))
            means.append(search.mean.copy())
            if generation % 10 == 9:
                figures = (f"{s:,.1f} steps in {1000 * t:.1f} ms" for s, t in np.exp(np.mean(results[-10:], (0, 1))))
                empty, full = np.split(np.mean(means[-len(means) // 3 :], axis=0).round(2), 2)
                print(f"# generation {generation + 1}: {'; '.join(figures)}")
                print(f"empty = {empty.tolist()}\nfull = {full.tolist()}", flush=True)


if __name__ == "__main__":
    main()

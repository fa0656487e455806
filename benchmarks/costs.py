"""Tune the costs of `perfect` for one board, and print them as a table of src/snakelab/agents/solving/costs.toml.

python benchmarks/costs.py 10x10 --games 40 --generations 60
"""

import argparse

import numpy as np
from cmaes import CMA

import snakelab
from snakelab.agents.solving.costs import tuning_for
from snakelab.arena.arena import Arena
from snakelab.game.streams import Purpose, series
from snakelab.game.world import World

POPULATION = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board")
    parser.add_argument("--games", type=int, default=10, help="for each candidate in each generation")
    parser.add_argument("--generations", type=int, default=60)
    parser.add_argument("--sigma", type=float, default=0.3)
    options = parser.parse_args()

    world = World().but(board=options.board)
    world = world.but(rules="standard" if world.board.size % 2 else "strict")
    start = tuning_for(world.board)
    search = CMA(np.array([*start["empty"], *start["full"]]), options.sigma, population_size=POPULATION, seed=0)
    means = []
    with Arena(snakelab.load("perfect"), world) as arena:
        for generation in range(options.generations):
            genes = np.array([search.ask() for _ in range(POPULATION)])
            # The guess is left as it is: a lower one always saves steps, and costs time.
            costs = np.column_stack([genes, np.full(POPULATION, start["guess"])])
            first = generation * options.games
            steps = arena.play(
                series(0, Purpose.TRAINING), options.games, first=first, genomes=costs, shared=True
            ).steps
            search.tell(list(zip(genes, steps.mean(axis=1), strict=True)))
            means.append(search.mean.copy())
            if generation % 10 == 9:
                print(f"# generation {generation + 1}: {steps.mean():,.0f} steps", flush=True)
    empty, full = np.split(np.mean(means[-len(means) // 3 :], axis=0).round(2), 2)
    print(f"empty = {empty.tolist()}\nfull = {full.tolist()}")


if __name__ == "__main__":
    main()

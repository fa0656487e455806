"""A population of 10,000 on two one-core Ray nodes, beside two local threads."""

import importlib.util

import numpy as np
from timing import seconds

import snakelab
from snakelab.arena.arena import Arena
from snakelab.arena.cluster import connected
from snakelab.arena.distributed import ClusterArena

POPULATION = 10_000


def generation_seconds(**options: object) -> tuple[float, float]:
    """And the steps in one."""
    changes = {"trainer.population": POPULATION}
    first, *_, last = snakelab.train("rays", seed=11, set=changes, **options).metrics[1:]
    generations = last["generations"] - first["generations"]
    return (last["seconds"] - first["seconds"]) / generations, (last["steps"] - first["steps"]) / generations


def main() -> None:
    if not importlib.util.find_spec("ray"):
        raise ModuleNotFoundError(name="ray")
    from scaffolding import cluster_of

    agent = snakelab.load("rays-tuned")
    cases = {
        "generations 3 to 12": {"generations": 12},
        "generations 3 to 60": {"generations": 60},
        "from rays-tuned, games of up to 1,000 steps": {"generations": 4, "start_from": agent, "max_steps": 1000},
    }
    here = {title: generation_seconds(workers=2, **options) for title, options in cases.items()}
    with cluster_of(2) as cluster, connected(cluster.address):
        for title, options in cases.items():
            (near, steps), (far, _) = here[title], generation_seconds(ray=cluster.address, **options)
            print(f"{title}: {steps:,.0f} steps; {near:.2f} s on threads, {far:.2f} s on Ray: {near / far:.0%}")
        genomes, brief = np.tile(agent.decider.genes, (POPULATION, 1)), agent.world.but(max_steps=1)
        for kind in (Arena, ClusterArena):
            with kind(agent, brief) as arena:
                taken = seconds(lambda arena=arena: arena.play(0, 8, genomes=genomes), 5)
            print(f"{kind.__name__}: {taken:.3f} s for games of one step")
    print(f"A generation sends {genomes.size * 4 / 1e6:.0f} MB and gets back {POPULATION * 8 * 17 / 1e6:.1f} MB")
    changes = {"trainer.population": POPULATION, "validation.games": 1}
    first, *_, last = snakelab.train("rays", generations=6, max_steps=1, set=changes).metrics
    print(f"A generation of those takes {(last['seconds'] - first['seconds']) / 5:.3f} s on threads, breeding included")

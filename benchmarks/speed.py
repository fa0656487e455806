"""Time every feature through every interface, small and large, beside the peers that are installed.

python benchmarks/speed.py [PART ...]
"""

import contextlib
import importlib
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import command, playing_rate, rate, seconds, show, single_rate, training_rate, vector_rate

import snakelab


def playing() -> None:
    for agent, board, games in (
        ("rays-tuned", "30x30", 1000),
        ("rays-tuned", "1000x1000", 300),
        ("compact", "10x10", 20_000),
        ("move-scorer", "20x20", 20_000),
        ("q-table", "20x20", 50_000),
        ("ppo-10x10", "10x10", 1000),
        ("ppo-3^6", "3^6", 300),
        ("ppo-any", "4x4x4", 2000),
        ("random", "10x10", 1_000_000),
        ("random", "10^6", 1_000_000),
        ("cycle", "30x30", 100),
        *(
            (name, board, games)
            for name in ("greedy", "universal", "perfect")
            for board, games in (("10x10", 300), ("30x30", 3), ("3^6", 2))
        ),
    ):
        show(f"{agent}, {board}, one worker", playing_rate(agent, board=board, games=games))
    show("rays-tuned, 30x30, two workers", playing_rate("rays-tuned", games=1000, workers=2))


def search() -> None:
    """A move of search, beside as many moves without it as it evaluates the network. The latter include the tick."""
    for name, board in (("ppo-any", "4x4x4"), ("ppo-any", "3^4"), ("ppo-10x10", "10x10")):
        agent, evaluations, games = snakelab.load(name), 0, 20
        searcher = agent.with_search(12)
        for number in range(games):
            searcher.advance(game := snakelab.Game(board, seed=0, number=number), 10**9)
            evaluations += int(game.tools[searcher].scorer.evaluations[0])
        taken = min(snakelab.evaluate(searcher, board=board, games=games, workers=1).seconds for _ in range(5))
        plain = max(playing_rate(agent, board=board, games=10 * games) for _ in range(5))
        print(f"{name}, {board}, depth 12: {taken * plain / evaluations:.2f} times its evaluations", flush=True)


def python() -> None:
    """Where the caller's own code runs on every step."""
    act = snakelab.load("ppo-10x10").act
    playing_rate(act, games=1)
    show("Game.step with Agent.act", playing_rate(act, games=50))
    game = snakelab.Game(seed=0)
    for title, call in {
        "Game.copy": game.copy,
        "Agent.act": partial(act, game),
        "Agent.act on a new copy": lambda: act(game.copy()),
        "Game.observe('window')": partial(game.observe, "window"),
        "Game.is_fatal": partial(game.is_fatal, 0),
        "Game.head": lambda: game.head,
        "Game.cells": lambda: game.cells,
    }.items():
        call()
        show(title, rate(lambda _, call=call: call(), 1, 0.3))
    batched = playing_rate(lambda rows: np.argmin(rows[:, :4], axis=1), sense="window", games=20_000)
    show("evaluate, with a NumPy function of batches", batched)


def datasets() -> None:
    """`dataset` beside `evaluate`, each on one worker, from call to return."""

    def bot(game: snakelab.Game) -> int:
        return next((action for action in (game.heading, 0, 1, 2, 3) if not game.is_fatal(action)), 0)

    for agent, games, sense in (
        ("ppo-10x10", 300, None),
        ("rays-tuned", 50, None),
        ("compact", 10_000, None),
        ("q-table", 10_000, None),
        ("universal", 200, None),
        ("perfect", 100, "window"),
        ("greedy", 1000, "window"),
        ("random", 5000, "window"),
        (bot, 100, "window"),
    ):
        judge = partial(snakelab.evaluate, agent, games=games, workers=1)
        write = partial(snakelab.dataset, agent, games=games, workers=1, sense=sense)
        rates = len(write().actions) / seconds(write, 3), judge().steps / seconds(judge, 3)
        show(f"dataset of {getattr(agent, '__name__', agent)}, {sense or 'its own sense'}, against eval", *rates)


def environments() -> None:
    for board, sense in (("10x10", "grid"), ("10x10", "window"), ("3^6", "grid"), ("10^6", "window")):
        show(f"one env, {sense}, {board}", single_rate(board=board, sense=sense))
    for games, board, sense in (
        (1024, "12x12", "planes"),
        (10_240, "12x12", "planes"),
        (1024, "32x32", "window:5"),
        (1024, "10x10", "features"),
        (16, "10^6", "window"),
    ):
        show(f"vector env, {games:,} games, {sense}, {board}", vector_rate(games, board=board, sense=sense))


def training() -> None:
    for recipe, options in (
        ("rays", {"generations": 60}),
        ("compact", {"generations": 500}),
        ("move-scorer", {}),
        ("q-table", {}),
        ("dqn", {"steps": 4_000_000}),
        ("universal", {"generations": 6, "set": {"validation.every": 2, "validation.games": 2}}),
        ("ppo", {"board": "6x6", "steps": 5_000_000}),
        ("ppo", {"board": "3^6", "steps": 7_000_000}),
    ):
        show(f"train {recipe} {options.get('board', '')}, all cores", training_rate(recipe, **options))


def commands() -> None:
    for line, repeats in (
        ("--help", 3),
        ("list", 2),
        ("eval rays-tuned --games 10", 3),
        ("eval perfect --games 10", 2),
        ("eval random --board 10^6 --games 10", 2),
        ("eval ppo-10x10 --games 1000 --record games.jsonl", 1),
        ("compare compact greedy --games 100", 1),
        ("watch games.jsonl --game 999 --gif game.gif", 1),
        ("watch perfect --board 30x30 --seed 0 --gif large.gif", 1),
        ("train q-table --out table", 1),
        ("train rays --out rays", 1),
        ("resume rays --generations 101", 1),
        ("plot rays table", 1),
        ("export rays", 1),
        ("import best.json", 1),
        ("train ppo --board 6x6 --steps 1000000", 1),
        ("sweep move-scorer --grid trainer.population=20,40 --steps 500000", 1),
    ):
        peaks: list[float] = []
        taken = seconds(lambda line=line, peaks=peaks: peaks.append(command(*line.split())), repeats)
        print(f"snakelab {line:70}{taken:7.2f} s {max(peaks):6.0f} MB", flush=True)
    for agent in ("rays-tuned", "perfect"):
        cold = seconds(partial(command, "eval", agent, "--games", 10, NUMBA_CACHE_DIR=str(Path(agent).resolve())))
        print(f"snakelab eval {agent + ', with the first compile':65}{cold:7.2f} s", flush=True)


def ten_times() -> None:
    """The cost of a step, and the peak memory, at ten times the usual size."""
    cases = {
        "population, rays": lambda n: training_rate("rays", generations=6, set={"trainer.population": 1000 * n}),
        "population, compact": lambda n: training_rate("compact", generations=30, set={"trainer.population": 500 * n}),
        "population, CMA-ES": lambda n: training_rate(
            "rays",
            generations=200 // n,
            set={"trainer.kind": "cma", "trainer.population": 40 * n, "trainer.sigma": 0.01},
            start_from="rays-tuned",
            max_steps=200,
        ),
        "generations, move-scorer": lambda n: training_rate(
            "move-scorer", generations=100 * n, start_from="move-scorer"
        ),
        "games, evaluation": lambda n: playing_rate("compact", games=5000 * n),
        "games, vector env": lambda n: vector_rate(1024 * n, board="10x10"),
        "games, ppo": lambda n: training_rate("ppo", board="6x6", steps=5_000_000, set={"trainer.games": 512 * n}),
        "cells, q-table": lambda n: playing_rate("q-table", board=_square(400 * n), games=20_000),
        "cells, ppo-10x10": lambda n: playing_rate("ppo-10x10", board=_square(100 * n), games=500, max_steps=1000),
        "cells, cycle": lambda n: playing_rate("cycle", board=_square(100 * n), games=10_000 // n**2),
        "cells, one env": lambda n: single_rate(board=_square(100 * n)),
        "cells, vector env": lambda n: vector_rate(1024, board=_square(100 * n)),
        "cells, training q-table": lambda n: training_rate("q-table", board=_square(400 * n)),
        "cells, training ppo": lambda n: training_rate("ppo", board=_square(100 * n), steps=7_000_000),
    }
    for title, measure in cases.items():
        usual, large = measure(1), measure(10)
        print(
            f"ten times the {title:46}{usual:13,.0f} to {large:11,.0f} steps/s: cost × {usual / large:.2f}", flush=True
        )
    for title, line in {
        "games": lambda n: ("eval", "compact", "--games", 10_000 * n),
        "generations": lambda n: ("train", "compact", "--generations", 250 * n, "--set", "trainer.population=50"),
    }.items():
        print(f"ten times the {title:46}{command(*line(1)):13,.0f} to {command(*line(10)):11,.0f} MB", flush=True)


def _square(cells: int) -> tuple[int, int]:
    return (round(cells**0.5),) * 2


PARTS = {
    "playing": playing,
    "search": search,
    "python": python,
    "datasets": datasets,
    "environments": environments,
    "training": training,
    "commands": commands,
    "ten-times": ten_times,
    **{
        name: lambda name=name: importlib.import_module(name).main()
        for name in ("peers", "browser", "spread", "models", "bots", "films")
    },
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            try:
                PARTS[name]()
            except ModuleNotFoundError as error:
                print(f"Left out, since {error.name} isn't installed.")

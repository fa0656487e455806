"""Each kind of agent through each call that plays it, on a small board and a large one, on one core."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import row, table

import snakelab

_BOTS = Path(__file__).resolve().parents[1] / "docs/examples/bots"
_STEPS = 3000  # at most, in a game


def _act(agent: snakelab.Agent, games: int, **world: object) -> int:
    steps = 0
    for number in range(games):
        game = snakelab.Game(seed=0, number=number, **world)
        while not game.over:
            game.step(agent.act(game))
        steps += game.steps
    return steps


def _pages(agent: snakelab.Agent, games: int, **world: object) -> int:
    pages = [snakelab.watch(agent, seed=0, game=number, **world) for number in range(games)]
    return sum(page.reel.tracks[0].steps for page in pages if page.html)


CALLS = {
    "`evaluate`": lambda agent, **options: snakelab.evaluate(agent, workers=1, **options).steps,
    "`dataset`": lambda agent, **options: len(snakelab.dataset(agent, workers=1, **options).actions),
    "`act` and `step`": _act,
    "`watch`": _pages,
}


def _rate(play: Callable[..., int]) -> float:
    """From call to return, with more and more games until that takes a while."""
    play(games=1, max_steps=2)
    games = 1
    while True:
        start = time.perf_counter()
        steps = play(games=games, max_steps=_STEPS)
        if (taken := time.perf_counter() - start) > 0.1:
            return steps / taken
        games = max(2 * games, int(games * 0.15 / taken))


def main() -> None:
    agents = {
        "A network, `ppo-10x10`": snakelab.load("ppo-10x10"),
        "The same as ONNX": snakelab.load(snakelab.export("ppo-10x10", "ppo.onnx")),
        "The same with search, depth 8": snakelab.load("ppo-10x10").with_search(8),
        "A bot, toward the food": snakelab.load(_BOTS / "toward_food.py"),
        "A compiled bot, A\\*": snakelab.load(_BOTS / "a_star_compiled.py"),
    }
    table("Steps a second", "Board", *CALLS)
    for title, agent in agents.items():
        for board in ("9x11", "90x110"):
            row(title, board, *(_rate(partial(call, agent, board=board)) for call in CALLS.values()))

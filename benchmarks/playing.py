"""Agents playing: in the compiled loop, with search, from Python, and into a dataset."""

from functools import partial

import numpy as np
from timing import playing_rate, rate, row, seconds, table, times

import snakelab


def agents() -> None:
    table("Agent", "Board", "Steps a second")
    for agent, board, games in (
        ("rays-tuned", "30x30", 500),
        ("rays-tuned", "1000x1000", 300),
        ("compact", "10x10", 20_000),
        ("move-scorer", "20x20", 20_000),
        ("q-table", "20x20", 50_000),
        ("ppo-10x10", "10x10", 500),
        ("ppo-3^6", "3^6", 200),
        ("ppo-any", "4x4x4", 1000),
        ("random", "10x10", 500_000),
        ("random", "10^6", 300_000),
        ("cycle", "30x30", 100),
        *(
            (name, board, games)
            for name in ("greedy", "universal", "perfect")
            for board, games in (("10x10", 200), ("15x17", 20), ("30x30", 2), ("3^6", 1))
        ),
    ):
        row(f"`{agent}`", board, playing_rate(agent, board=board, games=games))
    row("`rays-tuned`, two workers", "30x30", playing_rate("rays-tuned", games=1000, workers=2))


def search() -> None:
    """A move of search, beside as many moves without it as it evaluates the network. The latter include the tick."""
    table("Agent", "Board", "Moves a second at depth 12", "Cost against its evaluations of the network")
    for name, board, games in (
        ("ppo-any", "4x4x4", 8),
        ("ppo-any", "5x6x7", 4),
        ("ppo-10x10", "10x10", 8),
        ("ppo-10x10", "300x300", 4),
    ):
        agent, evaluations, limits = snakelab.load(name), 0, {"board": board, "max_steps": 1000}
        searcher = agent.with_search(12)
        for number in range(games):
            searcher.advance(game := snakelab.Game(seed=0, number=number, **limits), 10**9)
            evaluations += int(game.tools[searcher].scorer.evaluations[0])
        report = snakelab.evaluate(searcher, games=games, workers=1, **limits)
        plain = playing_rate(agent, games=20 * games, **limits)
        row(f"`{name}`", board, report.steps / report.seconds, times(report.seconds * plain, evaluations))


def from_python() -> None:
    """Where the caller's own code runs on every step."""
    act, game = snakelab.load("ppo-10x10").act, snakelab.Game(seed=0)
    playing_rate(act, games=1)
    table("From Python", "Calls a second")
    row("`Game.step` with `Agent.act` of `ppo-10x10`", playing_rate(act, games=50))
    for title, call in {
        "`Agent.act`": partial(act, game),
        "`Agent.act` on a new copy": lambda: act(game.copy()),
        "`Game.copy`": game.copy,
        "`Game.observe('window')`": partial(game.observe, "window"),
        "`Game.is_fatal`": partial(game.is_fatal, 0),
        "`Game.head`": lambda: game.head,
        "`Game.cells`": lambda: game.cells,
    }.items():
        row(title, rate(lambda _, call=call: call(), 1, 0.2))
    batched = playing_rate(lambda rows: np.argmin(rows[:, :4], axis=1), sense="window", games=20_000)
    row("Steps of `evaluate`, with a NumPy function of batches", batched)


def datasets() -> None:
    """`dataset` beside `evaluate`, each on one worker, from call to return."""
    table("Agent", "Sense", "Bytes a move", "Moves a second", "Against `evaluate`")
    for agent, games, sense, board in (
        ("ppo-10x10", 200, None, None),
        ("rays-tuned", 50, None, None),
        ("q-table", 5000, None, None),
        ("universal", 100, None, None),
        ("perfect", 100, "window", None),
        ("greedy", 500, "window", None),
        ("greedy", 2, "cells:5", "37x61"),
        ("cycle", 5, "cells:5", "38x61"),
        ("random", 10_000, "window", None),
        ("random", 10_000, "cells:5", None),
    ):
        judge = partial(snakelab.evaluate, agent, games=games, workers=1, board=board, max_steps=100_000)
        write = partial(snakelab.dataset, agent, games=games, workers=1, board=board, max_steps=100_000, sense=sense)
        moves, size = (lambda rows: (len(rows), rows[0].nbytes))(write().observations)
        ours, plain = moves / seconds(write, 2), judge().steps / seconds(judge, 2)
        title = f"`{agent}`" + f", {board}" * bool(board)
        row(title, f"`{sense}`" if sense else "Its own", f"{size:,}", ours, times(ours, plain))

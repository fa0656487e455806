"""The Gymnasium environments."""

import gymnasium
import numpy as np
from timing import ID, row, seconds, single_rate, table, times, vector_rate


def long_snakes_rate(games: int, **options: object) -> float:
    """Snakes of 40 cells and more that avoid fatal moves. The moves are chosen first, and then played again."""
    envs, random = gymnasium.make_vec(ID, games, set={"rules.start_length": 40}, **options), np.random.default_rng(0)
    info, moves = envs.reset(seed=0)[1], []
    for _ in range(1000):
        moves.append((info["action_mask"] + random.random(info["action_mask"].shape)).argmax(axis=1))
        info = envs.step(moves[-1])[-1]

    def replay() -> None:
        for actions in moves:
            envs.step(actions)

    envs.reset(seed=0)
    return len(moves) * games / seconds(replay)


def main() -> None:
    table("A vector of", "Sense", "Board", "Steps a second")
    for games, sense, board, note, options in (
        (16, "cells:5", "15x17", "", {}),
        (16, "window", "10^6", "", {}),
        (1024, "cells:5", "15x17", "", {}),
        (1024, "cells:5", "15x17", ", wrapping, relative", {"wrap": True, "relative": True}),
        (1024, "cells:5", "15x17", ", `SameStep`", {"autoreset_mode": "SameStep"}),
        (1024, "cells:9", "37x61+200@1", "", {}),
        (1024, "cells:2", "7x9x11", "", {}),
        (1024, "window:5", "32x32", "", {}),
        (1024, "features", "10x10", "", {}),
        (1024, "pixels", "10x10", "", {}),
        (1024, "planes", "12x12", "", {}),
        (10_240, "planes", "12x12", "", {}),
        (10_240, "planes", "12x12", ", `copy=False`", {"copy": False}),
    ):
        row(f"{games:,} games{note}", f"`{sense}`", board, vector_rate(games, board=board, sense=sense, **options))
    row("1,024 games, long snakes", "`cells:5`", "48x48", long_snakes_rate(1024, board="48x48", sense="cells:5"))

    table("A vector of", "Sense", "Board", "One worker", "Two", "Two against one")
    for games, sense, board in (
        (16_384, "cells:5", "10x10"),
        (16_384, "cells:5", "32x32"),
        (1024, "cells:5", "32x32"),
        (1024, "features", "10x10"),
    ):
        one, two = (vector_rate(games, board=board, sense=sense, workers=workers) for workers in (1, 2))
        row(f"{games:,} games", f"`{sense}`", board, one, two, times(two, one))

    table("One environment", "Steps a second")
    for board, sense in (("10x10", "window"), ("3^6", "grid"), ("10^6", "window")):
        row(f"`{sense}`, {board}", single_rate(board=board, sense=sense))

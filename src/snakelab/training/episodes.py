"""The metrics that every trainer gives of a round's training games."""

from typing import Any

import numpy as np

from snakelab.arena.report import count_endings


def game_metrics(scores: np.ndarray, endings: np.ndarray, unfinished: np.ndarray | None = None) -> dict[str, Any]:
    """Of the games that ended. If none did, the scores are those so far of the `unfinished`."""
    scores = unfinished if unfinished is not None and not scores.size else scores
    return {"mean_score": float(scores.mean()), "max_score": int(scores.max()), "endings": count_endings(endings)}

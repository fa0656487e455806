"""An ONNX model as a decider. It is data, not code, and ONNX Runtime scores many games at once with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from snakelab.agents.decider import BatchScorer, Decider, Task
from snakelab.errors import InputError
from snakelab.game import Board
from snakelab.play.game import Game
from snakelab.senses.sense import Sense

if TYPE_CHECKING:
    from onnx import ModelProto

    from snakelab.agents.runtime.batches import Seen

_TRIAL_GAMES = 4


@dataclass(frozen=True, eq=False)
class Onnx(Decider):
    data: bytes  # the file
    per_move: bool = False  # it is given every action's row of inputs, and scores the actions in their own order
    remembers = False
    batched = True

    @cached_property
    def genes(self) -> np.ndarray:  # type: ignore[override]
        """Its weights are somewhere in these bytes, and no trainer can change them."""
        return np.frombuffer(self.data, np.uint8)

    def __reduce__(self) -> tuple[Any, ...]:
        return Onnx, (self.data, self.per_move)

    def describe(self) -> str:
        return "an ONNX model"

    def store(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"per_move": self.per_move}, {"model": self.genes}

    def batch_scorer(self, task: Task) -> BatchScorer:
        assert task.sense
        return _scorer(self.data, task.sense, task.board, task.board.actions if self.per_move else task.outputs)


@lru_cache(maxsize=4)
def graph_in(data: bytes) -> "ModelProto":
    from snakelab.agents.runtime.reading import parse, plain_graph

    return plain_graph(parse(data))


def seen_by(sense: Sense, board: Board) -> "Seen":
    from snakelab.agents.runtime.batches import Seen

    fitted = sense.fit(board)
    return Seen(sense.name, sense.shape(board, fitted, flat=False), channels=len(fitted.shape) > board.dimensions)


@lru_cache(maxsize=8)
def _scorer(data: bytes, sense: Sense, board: Board, outputs: int) -> BatchScorer:
    from snakelab.agents.runtime.batches import Batches

    batches = Batches(graph_in(data), seen_by(sense, board), outputs)
    batches.try_out(np.array([Game(board, seed=seed).observe(sense).ravel() for seed in range(_TRIAL_GAMES)]))
    return batches.scores


def restore(settings: Any, tensors: Mapping[str, np.ndarray]) -> Onnx:
    if "model" not in tensors or not isinstance(settings, dict):
        raise InputError("Its ONNX model is missing.")
    return Onnx(tensors["model"].tobytes(), bool(settings.get("per_move")))

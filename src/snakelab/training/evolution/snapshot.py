"""What a watcher is shown of a generation: some of its games, and one child with its parents."""

from functools import partial

import numpy as np

from snakelab.arena.loop import Outcomes
from snakelab.runs.checkpoint import Checkpoint
from snakelab.training.live import FLAT_OUT, Live

_SHOWN = 12
_MAX_GENES = 300_000  # in all the networks shown
_MAX_FAMILY_GENES = 2000
_NOBODY = np.empty((0, 0))


class Sample:
    """Networks spread from the best to the worst, each with the first of its games.

    `parents` has two rows, with the places in this generation of each child's parents.
    """

    def __init__(
        self,
        genes: np.ndarray,
        fitness: np.ndarray,
        outcomes: Outcomes,
        numbers: np.ndarray,
        children: np.ndarray = _NOBODY,
        parents: np.ndarray = _NOBODY,
    ) -> None:
        count = max(min(_SHOWN, len(genes), _MAX_GENES // genes.shape[1]), 1)
        spread = np.linspace(0, 1, count) ** 3  # The best are the most worth watching.
        self._ranks = np.arange(count) + (spread * (len(genes) - count)).astype(int)
        self._rows = np.argsort(-fitness, kind="stable")[self._ranks]
        self._genes, self._numbers, self._children, self._parents = genes, numbers, children, parents
        self._moves = int(outcomes.steps[self._rows, 0].max())

    def show(self, live: Live, generation: int) -> None:
        """The games are over already, and a watcher is shown them at their own pace."""
        move = 0
        while True:
            shown = FLAT_OUT if live.pace.flat_out else move
            live.offer(partial(self._snapshot, generation, shown))
            move += live.pace.wait()
            if shown >= self._moves:
                return

    def _snapshot(self, generation: int, move: int) -> Checkpoint:
        children, parents = self._children, self._parents
        facts = {
            "generation": generation,
            "move": min(move, self._moves),
            "ranks": self._ranks.tolist(),
            "numbers": self._numbers[self._rows].tolist(),
        }
        tensors = {"genomes": self._genes[self._rows]}
        if len(children):
            some = slice(0, min(len(children), 20))
            first, second, child = (
                genes[:, :_MAX_FAMILY_GENES] for genes in (*self._genes[parents[:, some]], children[some])
            )
            mutated = (child != first) & (child != second) & (child != (first + second) / 2)
            pick = (2 * mutated.any(axis=1) + (first != second).any(axis=1)).argmax()
            tensors |= {"family": np.stack([first[pick], second[pick], child[pick]]), "mutated": mutated[pick]}
        return Checkpoint(facts, tensors)

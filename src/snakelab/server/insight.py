"""Looking inside an agent: what it senses, what its network does with that, and what it makes of each move."""

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.network import Network
from snakelab.agents.table import Table
from snakelab.game.board import MOVE_NAMES, Board
from snakelab.senses.catalogue import find_sense
from snakelab.senses.game import Game
from snakelab.server.messages import Brain, Insight, LayerInfo
from snakelab.server.q_table import table_info

MAX_INPUTS, MAX_UNITS = 32, 20
MAX_PLANNED = 2500


def _strongest(weights: np.ndarray, most: int) -> np.ndarray:
    """The inputs of a layer that have the largest weights, in their own order."""
    return np.sort(np.argsort(-np.abs(weights).sum(axis=0), kind="stable")[:most])


def _rounded(values: np.ndarray) -> list:
    return np.nan_to_num(values.astype(float)).round(3).tolist()


def _output_names(agent: Agent, board: Board) -> list[str]:
    if agent.decider.outputs == 1:
        return ["score"]
    if agent.moves.relative:
        return ["turn left", "ahead", "turn right"]
    n = board.dimensions
    return list(agent.moves.order or (MOVE_NAMES if n == 2 else [f"{'+−'[a // n]} axis {a % n}" for a in range(2 * n)]))


def _in_order(cycle: np.ndarray) -> list[int]:
    if not 0 < len(cycle) <= MAX_PLANNED:
        return []
    following, cells = cycle.tolist(), [int(cycle.max())]
    while len(cells) == 1 or cells[-1] != cells[0]:
        cells.append(following[cells[-1]])
    return cells


class Insights:
    def __init__(self, agent: Agent, board: Board) -> None:
        self.agent, self.board = agent, board
        self._sense = find_sense(agent.sense, agent.moves.relative) if agent.sense else None
        self._fitted = self._sense.fit(board) if self._sense else None
        names, decider = self._fitted.names if self._fitted else [], agent.decider
        if self._sense and self._sense.per_move and decider.outputs > 1:
            names = [f"{name}, move {action}" for action in range(board.actions) for name in names]

        self._shown, layers = [np.arange(min(len(names), MAX_INPUTS))], []
        if isinstance(decider, Network):
            tensors = decider.layout.split(decider.genes)
            weights = [tensors[f"{index}.weight"] for index in range(len(decider.layout.layers))]
            self._shown = [
                _strongest(matrix, MAX_UNITS if index else MAX_INPUTS) for index, matrix in enumerate(weights)
            ]
            self._shown.append(np.arange(decider.outputs))
            for matrix, before, units in zip(weights, self._shown, self._shown[1:], strict=False):
                labels = _output_names(agent, board) if matrix is weights[-1] else [f"unit {unit}" for unit in units]
                layers.append(
                    LayerInfo(units=len(matrix), shown=labels, weights=_rounded(matrix[np.ix_(units, before)]))
                )
        self.brain = Brain(
            about=self._sense.summary if self._sense else agent.summary,
            inputs=[names[index] for index in self._shown[0].tolist()],
            input_count=len(names),
            layers=layers,
            table=table_info(decider.rows, np.count_nonzero(decider.rows, axis=1) > 0, agent.moves)
            if isinstance(decider, Table)
            else None,
        )

    def into(self, game: Game) -> Insight:
        thought, plan, fitted = self.agent.think(game), self.agent.plan(game), self._fitted
        head = int(game.state.snakes[0, 0]["head"])
        codes = self._sense.codes if self._sense else ()
        return Insight(
            rays=fitted.rays(head) if fitted and fitted.rays else [],
            patch=fitted.patch(head) if fitted and fitted.patch else [],
            route=plan.route[:MAX_PLANNED] if plan else [],
            cycle=_in_order(plan.cycle) if plan else [],
            inputs=_rounded(thought.inputs[self._shown[0]]),
            layers=[_rounded(values[units]) for values, units in zip(thought.layers, self._shown[1:], strict=True)],
            state=int(thought.inputs @ codes) if codes else None,
            scores=[round(score, 3) if np.isfinite(score) else None for score in thought.scores.tolist()],
            action=thought.action,
        )

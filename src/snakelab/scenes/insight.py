"""Looking inside an agent: what it senses, what its network does with that, and what it makes of each move."""

from typing import Any

import numpy as np

from snakelab.agents import Agent
from snakelab.game import MOVE_NAMES, Board
from snakelab.play.game import Game
from snakelab.scenes.messages import Brain, Insight, LayerInfo
from snakelab.scenes.q_table import table_info

MAX_INPUTS, MAX_UNITS = 32, 20
MAX_PLANNED = 2500


def _strongest(weights: np.ndarray, most: int) -> np.ndarray:
    """The inputs of a layer that have the largest weights, in their own order."""
    return np.sort(np.argsort(-np.abs(weights).sum(axis=0), kind="stable")[:most])


def _rounded(values: np.ndarray) -> list:
    return np.nan_to_num(values.astype(float)).round(3).tolist()


def _output_names(agent: Agent, board: Board) -> list[str]:
    if agent.decider.reads_rows:
        return ["score"]
    if agent.moves.relative:
        return [name if name == "ahead" else f"turn {name}" for name in agent.moves.order or ("left", "ahead", "right")]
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
        self._sense = agent.find_sense()
        self._fitted = self._sense.fit(board) if self._sense else None
        names, (weights, table) = self._fitted.names if self._fitted else [], agent.decider.diagram()
        if self._sense and self._sense.per_move and not agent.decider.reads_rows:
            names = [f"{name}, move {action}" for action in range(board.actions) for name in names]

        if agent.decider.users:  # It shows nothing but its move.
            names = []
        self._shown = [_strongest(matrix, MAX_UNITS if index else MAX_INPUTS) for index, matrix in enumerate(weights)]
        self._shown.append(np.arange(len(weights[-1]) if weights else min(len(names), MAX_INPUTS)))
        layers = []
        for matrix, before, units in zip(weights, self._shown, self._shown[1:], strict=False):
            labels = _output_names(agent, board) if matrix is weights[-1] else [f"unit {unit}" for unit in units]
            layers.append(LayerInfo(units=len(matrix), shown=labels, weights=_rounded(matrix[np.ix_(units, before)])))
        self.brain = Brain(
            about=self._sense.summary if self._sense else agent.summary,
            inputs=[names[index] for index in self._shown[0].tolist()],
            input_count=len(names),
            layers=layers,
            table=None if table is None else table_info(agent.sense, table, np.any(table, axis=1), agent.moves),
        )

    def into(self, game: Game) -> Insight:
        thought, plan, fitted = self.agent.think(game), self.agent.plan(game), self._fitted
        head, codes = game.head_cell, self._sense.codes if self._sense and thought.inputs.size else ()
        return Insight(
            rays=fitted.rays(head) if fitted and fitted.rays else [],
            patch=fitted.patch(head) if fitted and fitted.patch else list(thought.marks),
            route=plan.route[:MAX_PLANNED] if plan else [],
            cycle=_in_order(plan.cycle) if plan else [],
            lines=list(thought.lines),
            inputs=_rounded(thought.inputs[self._shown[0]]),
            layers=[_rounded(values[units]) for values, units in zip(thought.layers, self._shown[1:], strict=True)],
            state=int(thought.inputs @ codes) if codes else None,
            scores=[round(score, 3) if np.isfinite(score) else None for score in thought.scores.tolist()],
            action=thought.action,
            output=self._output(game, thought.action),
            made=game.games.at(0).effect(thought.action),
        )

    def _output(self, game: Game, action: int) -> int | None:
        if self.agent.decider.reads_rows:
            return 0
        options = self.agent.moves.options(self.board)[game.heading].tolist()
        return options.index(action) if action in options else None


def bare_insight(move: int) -> Insight:
    """Of a move that the agent can't be asked about again."""
    nothing: dict[str, Any] = {name: [] for name in ("rays", "patch", "route", "cycle", "lines", "inputs", "layers")}
    return Insight(**nothing, scores=[], state=None, output=None, action=move, made=move)

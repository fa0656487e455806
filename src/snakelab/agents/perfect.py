"""The solver `perfect`, which wins by construction.

The invariant: it always holds a safe route that ends on the food, and a Hamiltonian cycle that will hold the body once
the food is eaten. The moves made since the last food and those of the route come to at most twice the number of cells.

An opening makes it hold at the start. After a meal, following the cycle is such a route wherever the next food appears.
A quicker route replaces that one only together with a cycle of its own.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.catalogue import built_in_agent
from snakelab.agents.decider import Decider, Plan, Task
from snakelab.agents.player import Parameters, Player
from snakelab.agents.solving.planner import Planner, new_planner
from snakelab.agents.solving.promise import LONGEST_START, Promise, new_promise
from snakelab.agents.solving.tour import action_to, has_spare
from snakelab.game import NONE, Position, Rules, World
from snakelab.jit import by_address, compiled, outlined, record_dtype, scratch
from snakelab.play.game import Game

_SLACK = 8  # how much longer than the present route a new one may be, for a better body
_ANY_START = ("start", "start_heading", "margin_before", "margin_after", "start_length")


class Progress:
    retry: int  # the hunger at which it next looks for a quicker route; NONE once it has found one
    since: int  # the step at which it took over
    action: int  # the latest choice
    clock: int  # of the position that it was for
    target: int  # the cell that it leads to


@compiled
@by_address
class Perfect(NamedTuple):
    promise: Promise
    planner: Planner
    fallback: Player  # plays while nothing is proven
    progress: np.ndarray  # [1] a Progress

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        progress, snake = self.progress[0], game.snake
        if progress.clock != snake.clock:  # Otherwise it is being asked about the same position again.
            taking_over = progress.clock + 1 != snake.clock or progress.target != snake.head
            progress.action, progress.clock = self.next_action(game, taking_over), snake.clock
            progress.target = game.board.neighbours[snake.head, progress.action]
        for action in range(game.board.neighbours.shape[1]):
            outputs[action] = action == progress.action

    def next_action(self, game: Position, taking_over: bool) -> int:
        progress, standing, snake = self.progress[0], self.promise.standing[0], game.snake
        if taking_over:
            progress.since = snake.steps
            self.promise.open(game)
        elif snake.hunger == 0:
            standing.made = standing.moves = 0
        if taking_over or snake.hunger == 0:
            progress.retry = 0
            if standing.proven:
                self.promise.follow(game)
        if NONE < progress.retry <= snake.hunger:
            found = self.planner.improve(game, self.promise, self.deadline(game))
            pause = 1 + snake.hunger // 4 + self.planner.routes.query[0].horizon // 8
            progress.retry = NONE if found else snake.hunger + pause
        if standing.proven:
            action = action_to(game, self.promise.route[standing.made])
            standing.made += 1
            if action != NONE:
                return action
            standing.proven = progress.retry = 0  # Only rules that the promise doesn't cover forbid its move.
        return self.fall_back(game)

    def deadline(self, game: Position) -> int:
        """The most moves that a new route may take."""
        standing, snake, rules, cells = self.promise.standing[0], game.snake, game.rules, len(game.board.open_cells)
        if standing.proven:
            waited = min(snake.hunger, snake.steps - self.progress[0].since)
            cells = min(cells - waited, standing.moves - standing.made + _SLACK)
        return min(cells, rules.starve_steps + rules.starve_per_length * snake.length - snake.hunger)

    @outlined
    def fall_back(self, game: Position) -> int:
        return self.fallback.choose(game)


class PerfectSolver(Decider):
    def build(self, task: Task) -> tuple[Perfect, Parameters]:
        """Its parameters are the costs of a route's steps, which other genes replace while they are tuned."""
        board, planner = task.board, new_planner(task.board)
        # A box soon offers a cycle. A map may never, so there the better player is worth its time to compile.
        fallback = built_in_agent("universal" if board.obstacles else "greedy").compile(board)[0]
        weights = planner.routes.costs.weights
        scorer = Perfect(new_promise(board), planner, fallback, scratch(1, record_dtype(Progress)))
        return scorer, Parameters(weights, np.arange(len(weights), dtype=np.uint32))

    def caveat(self, world: World) -> str:
        board, rules = world.board, world.rules
        start = {name: getattr(rules, name) for name in _ANY_START}
        changes = rules.changes_from(Rules(name="strict" if rules.tail_fatal else "standard", **start))
        if board.obstacles:
            reason = "on a board with obstacles"
        elif rules.max_steps:
            reason = "within a step limit"
        elif changes:
            reason = (
                f"with {changes}"
                if rules.name in ("standard", "strict")
                else "under rules other than standard and strict"
            )
        elif rules.start_length > LONGEST_START:
            reason = f"from a start length of {rules.start_length} (start_length), only from 1 to {LONGEST_START}"
        elif rules.tail_fatal and has_spare(board):
            reason = "under strict rules on a walled board whose sides are all odd"
        else:
            return ""
        return f"perfect can't promise a win {reason}. It plays its best."

    def plan(self, scorer: Perfect, game: Game) -> Plan:
        promise, standing = scorer.promise, scorer.promise.standing[0]
        if not standing["proven"]:
            unproven = "perfect can't promise a win from this position: it has found no cycle that holds the body."
            return Plan([], np.empty(0, np.int32), self.caveat(game.world) or unproven)
        route = promise.route[standing["made"] - 1 : standing["moves"]].tolist()
        late = game.games.state.snake(0)["hunger"] + len(route) > game.games.rules.starve_steps
        hungry = "perfect can't promise a win from this position: the snake is too hungry." if late else ""
        cycle = promise.cycle.copy() if promise.cycle.max() != NONE else np.empty(0, np.int32)
        return Plan(route, cycle, self.caveat(game.world) or hungry)


AGENT = Agent(
    "perfect",
    PerfectSolver(),
    label="solver",
    summary="Never loses: it takes a shortcut only with a cycle through every cell to fall back on.",
)

"""The solver `perfect`, which wins by construction.

The invariant: it always holds a safe route that ends on the food, and a Hamiltonian cycle that will
contain the whole body once the food is eaten. The moves made since the last food and those of the route come to at
most the number of cells.

It holds at the start, for the fixed tour. After eating the body lies on the cycle, so following the cycle is such a
route wherever the next food appears. A quicker route replaces that one only together with a cycle of its own.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.catalogue import built_in_agent
from snakelab.agents.decider import Decider, Plan, Task
from snakelab.agents.player import Parameters, Player
from snakelab.agents.solving.costs import tuning_for
from snakelab.agents.solving.cover import Cover, new_cover
from snakelab.agents.solving.routes import Routes, new_routes
from snakelab.agents.solving.tour import TourGraph, has_twin, tour_graph
from snakelab.game import NONE, Position, Rules, World, streets
from snakelab.jit import compiled, record_dtype, scratch
from snakelab.play.game import Game

_FALLBACK = "universal"


class RouteProgress:
    proven: int  # 1 while the invariant holds
    left: int  # moves of the route after the chosen one; with none, it follows the cycle
    retry: int  # the hunger at which it next looks for a quicker route
    since: int  # the step at which it took over
    action: int  # the latest choice
    clock: int  # of the position that it was for
    target: int  # the cell that it leads to


@compiled
class Perfect(NamedTuple):
    graph: TourGraph
    routes: Routes
    cover: Cover
    searches: int  # for one plan
    fallback: Player  # plays while nothing is proven
    cycle: np.ndarray  # [place] the next place
    route: np.ndarray  # [n] places, from the food backwards
    body: np.ndarray  # [n] places, from the head backwards
    progress: np.ndarray  # [1] a RouteProgress

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        progress, snake = self.progress[0], game.snake
        if progress.clock != snake.clock:  # Otherwise it is being asked about the same position again.
            if progress.clock + 1 != snake.clock or progress.target != snake.head:
                self.take_over(game)
            progress.action, progress.clock = self.next_action(game), snake.clock
            progress.target = game.board.neighbours[snake.head, progress.action]
        for action in range(game.board.neighbours.shape[1]):
            outputs[action] = action == progress.action

    def take_over(self, game: Position) -> None:
        """A snake of one cell lies on the tour already."""
        progress = self.progress[0]
        for place in range(len(self.cycle)):
            self.cycle[place] = self.graph.tour[place]
        progress.proven = game.snake.length == 1 and self.cycle[self.graph.places[0]] != NONE
        progress.left, progress.retry, progress.since = 0, 0, game.snake.steps

    def next_action(self, game: Position) -> int:
        progress, snake = self.progress[0], game.snake
        if progress.left == 0 and (snake.hunger == 0 or snake.hunger >= progress.retry):
            self.replan(game)
            progress.retry = snake.hunger + 1 + snake.hunger // 4
        if progress.proven:
            place = self.route[progress.left - 1] if progress.left else self.cycle[self.graph.place(snake.head)]
            progress.left = max(progress.left - 1, 0)
            action = self.graph.action_to(game, place)
            if action != NONE:
                return action
            progress.proven = progress.left = 0  # Only rules that the promise doesn't cover forbid its move.
        return self.fallback.choose(game)

    def replan(self, game: Position) -> None:
        """Look for a route that has a cycle. Where one has none, its first step at fault is banned."""
        routes, progress, snake = self.routes, self.progress[0], game.snake
        places = len(self.graph.places)
        if snake.length >= places:
            return
        rules, waited = game.rules, min(snake.hunger, snake.steps - progress.since)
        starving = rules.starve_steps + rules.starve_per_length * snake.length - snake.hunger
        routes.prepare(game, min(places - waited * progress.proven, starving))
        soonest = 0
        for _ in range(self.searches):
            if soonest != NONE and not routes.aim(game, soonest):
                break
            last, horizon = routes.best(game), routes.query[0].horizon
            if last == NONE:
                soonest = horizon + 2 + horizon // 2
                continue
            moves, body = routes.paths.steps[last].time, self.body[: snake.length + 1]
            routes.write(game, last, body)
            faulty = self.prove(body, min(moves, snake.length))
            if faulty == NONE:
                routes.write(game, last, self.route[:moves])
                progress.left = moves
                return
            routes.ban(routes.paths.earlier(last, min(faulty, moves - 1)))
            soonest = NONE

    def prove(self, body: np.ndarray, newest: int) -> int:
        """Take up a cycle that holds `body`, and return NONE.

        If none is found, return the age of the oldest segment, among the `newest`, that leaves the rest without one.
        """
        faulty, sound, age = NONE, newest + 1, 0
        while sound - faulty > 1:
            if self.cover.mend(self.cycle, body[age:]):
                sound = age
            else:
                faulty = age
            age = (sound + faulty) // 2
        if faulty == NONE:
            self.progress[0].proven = 1
            for place in range(len(self.cycle)):
                self.cycle[place] = self.cover.after[place]
        return faulty


class PerfectSolver(Decider):
    def build(self, task: Task) -> tuple[Perfect, Parameters]:
        """Its parameters are the costs of a route's steps, which other genes replace while they are tuned."""
        board, graph = task.board, tour_graph(task.board)
        cycle, route, body = scratch((3, board.size), np.int32)
        scorer = Perfect(
            graph=graph,
            routes=new_routes(board, graph),
            cover=new_cover(graph, streets(board) if board.dimensions == 2 else None),
            searches=tuning_for(board)["searches"],
            fallback=built_in_agent(_FALLBACK).compile(board)[0],
            cycle=cycle,
            route=route,
            body=body,
            progress=scratch(1, record_dtype(RouteProgress)),
        )
        weights = scorer.routes.costs.weights
        return scorer, Parameters(weights, np.arange(len(weights), dtype=np.uint32))

    def caveat(self, world: World) -> str:
        board, rules = world.board, world.rules
        promised = Rules(name="strict" if rules.tail_fatal else "standard")
        if board.obstacles:
            reason = "on a board with obstacles"
        elif rules.max_steps:
            reason = "within a step limit"
        elif rules.name not in ("standard", "strict") and rules.changes_from(promised):
            reason = "under rules other than standard and strict"
        elif rules.start_length > 1:
            reason = f"from a start length of {rules.start_length} (start_length), only from 1"
        elif changes := rules.changes_from(promised):
            reason = f"with {changes}"
        elif rules.tail_fatal and has_twin(board):
            reason = "under strict rules on a walled board whose sides are all odd"
        else:
            return ""
        return f"perfect can't promise a win {reason}. It plays its best."

    def plan(self, scorer: Perfect, game: Game) -> Plan:
        progress, graph = scorer.progress[0], scorer.graph
        if not progress["proven"]:
            unproven = "perfect can't promise a win from this position: it has found no cycle that holds the body."
            return Plan([], np.empty(0, np.int32), self.caveat(game.world) or unproven)
        snake = game.games.state.snake(0)
        food, route = int(snake["food"]), [int(progress["target"]), *scorer.route[: progress["left"]][::-1].tolist()]
        while route[-1] != food:
            if graph.place(route[-1]) == graph.place(food):
                route[-1] = food
            else:
                route.append(int(scorer.cycle[graph.place(route[-1])]))
        late = snake["hunger"] + len(route) > game.games.rules.starve_steps
        hungry = "perfect can't promise a win from this position: the snake is too hungry." if late else ""
        return Plan(route, scorer.cycle.copy(), self.caveat(game.world) or hungry)


AGENT = Agent(
    "perfect",
    PerfectSolver(),
    label="solver",
    summary="Never loses: it takes a shortcut only with a cycle through every cell to fall back on.",
)

"""The solver `perfect`, which wins by construction.

The invariant: it always holds a safe route that ends on the food, and a Hamiltonian cycle of the track that will
contain the whole body once the food is eaten. The moves made since the last food and those of the route come to at
most the number of cells.

It holds at the start, for the fixed tour. After a meal the body lies on the cycle, so following the cycle is such a
route wherever the next food appears. A quicker route replaces that one only together with a cycle of its own.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.catalogue import built_in_agent
from snakelab.agents.player import Player
from snakelab.agents.program import Plan, Program
from snakelab.agents.solving.cover import Cover, new_cover
from snakelab.agents.solving.routes import Routes, new_routes
from snakelab.agents.solving.tolls import tuning_for
from snakelab.agents.solving.track import Track, has_twin, track_of
from snakelab.game.board import Board
from snakelab.game.match import Match
from snakelab.game.position import NONE, Position
from snakelab.game.rules import Rules
from snakelab.game.streets import streets
from snakelab.game.world import World
from snakelab.jit import compiled, record_dtype, scratch

_UNDERSTUDY = "universal"


class Course:
    proven: int  # 1 while the invariant holds
    left: int  # moves of the route after the chosen one; with none, it follows the cycle
    retry: int  # the hunger at which it next looks for a quicker route
    since: int  # the step at which it took over
    action: int  # the latest choice
    clock: int  # of the position that it was for
    target: int  # the cell that it leads to


@compiled
class Perfect(NamedTuple):
    track: Track
    routes: Routes
    cover: Cover
    searches: int  # for one plan
    understudy: Player  # plays while nothing is proven
    understudy_genes: np.ndarray
    cycle: np.ndarray  # [place] the next place
    route: np.ndarray  # [n] places, from the food backwards
    body: np.ndarray  # [n] places, from the head backwards
    course: np.ndarray  # [1] a Course

    def adopt(self, genes: np.ndarray) -> None:
        """Genes are other tolls, for tuning."""
        self.understudy.decider.adopt(self.understudy_genes)
        for index in range(len(genes)):
            self.routes.tolls.weights[index] = genes[index]

    def judge(self, game: Position, values: np.ndarray, row: int) -> int:
        course, snake = self.course[0], game.snake
        if course.clock != snake.clock:  # Otherwise it is being asked about the same position again.
            if course.clock + 1 != snake.clock or course.target != snake.head:
                self.take_over(game)
            course.action, course.clock = self.next_action(game), snake.clock
            course.target = game.board.neighbours[snake.head, course.action]
        for action in range(game.board.neighbours.shape[1]):
            values[action] = action == course.action
        return 0

    def take_over(self, game: Position) -> None:
        """A snake of one cell lies on the tour already."""
        course = self.course[0]
        for place in range(len(self.cycle)):
            self.cycle[place] = self.track.tour[place]
        course.proven = game.snake.length == 1 and self.cycle[self.track.places[0]] != NONE
        course.left, course.retry, course.since = 0, 0, game.snake.steps

    def next_action(self, game: Position) -> int:
        course, snake = self.course[0], game.snake
        if course.left == 0 and (snake.hunger == 0 or snake.hunger >= course.retry):
            self.replan(game)
            course.retry = snake.hunger + 1 + snake.hunger // 4
        if course.proven:
            place = self.route[course.left - 1] if course.left else self.cycle[self.track.place(snake.head)]
            course.left = max(course.left - 1, 0)
            action = self.track.action_to(game, place)
            if action != NONE:
                return action
            course.proven = course.left = 0  # Only rules that the promise doesn't cover forbid its move.
        return self.understudy.choose(game)

    def replan(self, game: Position) -> None:
        """Look for a route that has a cycle. Where one has none, its first step at fault is banned."""
        routes, course, snake = self.routes, self.course[0], game.snake
        places = len(self.track.places)
        if snake.length >= places:
            return
        rules, waited = game.rules, min(snake.hunger, snake.steps - course.since)
        starving = rules.starve_steps + rules.starve_per_length * snake.length - snake.hunger
        routes.prepare(game, min(places - waited * course.proven, starving))
        soonest = 0
        for _ in range(self.searches):
            if soonest != NONE and not routes.aim(game, soonest):
                break
            last, horizon = routes.best(game), routes.errand[0].horizon
            if last == NONE:
                soonest = horizon + 2 + horizon // 2
                continue
            moves, body = routes.paths.steps[last].time, self.body[: snake.length + 1]
            routes.write(game, last, body)
            faulty = self.prove(body, min(moves, snake.length))
            if faulty == NONE:
                routes.write(game, last, self.route[:moves])
                course.left = moves
                return
            routes.ban(routes.paths.earlier(last, min(faulty, moves - 1)))
            soonest = NONE

    def prove(self, body: np.ndarray, doubtful: int) -> int:
        """Take up a cycle that holds `body`, and return NONE.

        If none is found, return the age of the oldest segment, up to `doubtful`, that leaves the rest without one.
        """
        faulty, sound, age = NONE, doubtful + 1, 0
        while sound - faulty > 1:
            if self.cover.mend(self.cycle, body[age:]):
                sound = age
            else:
                faulty = age
            age = (sound + faulty) // 2
        if faulty == NONE:
            self.course[0].proven = 1
            for place in range(len(self.cycle)):
                self.cycle[place] = self.cover.after[place]
        return faulty


def _new(board: Board) -> Perfect:
    track, understudy = track_of(board), built_in_agent(_UNDERSTUDY)
    cycle, route, body = scratch((3, board.size), np.int32)
    return Perfect(
        track=track,
        routes=new_routes(board, track),
        cover=new_cover(track, streets(board) if board.dimensions == 2 else None),
        searches=tuning_for(board)["searches"],
        understudy=understudy.player(board),
        understudy_genes=understudy.decider.genes,
        cycle=cycle,
        route=route,
        body=body,
        course=scratch(1, record_dtype(Course)),
    )


def _caveat(world: World) -> str:
    board, rules = world.board, world.rules
    promised = Rules(name="strict" if rules.tail_fatal else "standard")
    if board.obstacles:
        reason = "on a board with obstacles"
    elif rules.max_steps:
        reason = "within a step limit"
    elif rules.model_copy(update={"name": promised.name}) != promised:
        reason = "under rules other than standard and strict"
    elif rules.tail_fatal and has_twin(board):
        reason = "under strict rules on a walled board whose sides are all odd"
    else:
        return ""
    return f"perfect can't promise a win {reason}. It plays its best."


def _plan(solver: Perfect, game: Match) -> Plan:
    course, track = solver.course[0], solver.track
    if not course["proven"]:
        unproven = "perfect can't promise a win from this position: it has found no cycle that holds the body."
        return Plan([], np.empty(0, np.int32), _caveat(game.world) or unproven)
    snake = game.state.snakes[0, 0]
    food, route = int(snake["food"]), [int(course["target"]), *solver.route[: course["left"]][::-1].tolist()]
    while route[-1] != food:
        if track.place(route[-1]) == track.place(food):
            route[-1] = food
        else:
            route.append(int(solver.cycle[track.place(route[-1])]))
    late = snake["hunger"] + len(route) > game.state.rules.starve_steps
    hungry = "perfect can't promise a win from this position: the snake is too hungry." if late else ""
    return Plan(route, solver.cycle.copy(), _caveat(game.world) or hungry)


AGENT = Agent(
    "perfect",
    Program(_new, _caveat, _plan),
    solver=True,
    summary="Never loses: it takes a shortcut only with a cycle through every cell to fall back on.",
)

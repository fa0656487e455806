"""Judging agents on fresh games."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, BinaryIO, Unpack

from snakelab.agents import Agent
from snakelab.api.loading import AgentLike, asked_board, load_together
from snakelab.arena.arena import Progress
from snakelab.arena.cluster import connected
from snakelab.arena.distributed import open_arena
from snakelab.arena.python import PythonArena
from snakelab.arena.ranking import Ranking
from snakelab.arena.report import Report
from snakelab.errors import InputError, require_kind, require_range
from snakelab.files import PathLike, output_path, replacing
from snakelab.game import MAX_SEED, Board, BoardLike, World, WorldOptions, each_board
from snakelab.play.record import record_of, require_recordable

MAX_GAMES = 10_000_000


def affordable_games(board: Board) -> int:
    """For an evaluation that nobody asked for by size: 1,000 games, and fewer where one may take millions of steps."""
    return min(max(1_000_000 // board.cells, 2), 1000)


def shared_world(agents: Sequence[Agent], options: WorldOptions) -> World:
    """That of the first agent that remembers one, with the options applied."""
    world = next((agent.world for agent in agents if agent.decider.genes.size), World()).but(**options)
    world.require_an_end()
    return world


def evaluate(agent: AgentLike, **options: Any) -> Report:
    """Play `games` games that no training or validation plays, whatever its seed.

    `agent` is anything that `load` takes, such as a function from a `Game` to an action. With `sense`, a function
    is instead given a batch of observations and returns an action for each, as in an environment with the same
    `sense`, `relative` and `flat`. The board and the rules default to the agent's own. The options are `compare`'s.
    """
    if options.keys() & {"boards", "maps"}:
        raise InputError("evaluate gives one report. For several boards, use compare([agent], boards=...).")
    return compare([agent], **options)[0]


def compare(
    agents: Sequence[AgentLike],
    *,
    games: int = 1000,
    seed: int = 0,
    boards: Sequence[BoardLike] = (),
    maps: Sequence[PathLike] = (),
    workers: int | None = None,
    ray: str | None = None,
    sense: str | None = None,
    moves: str | Sequence[str] | None = None,
    relative: bool = False,
    flat: bool = True,
    record: PathLike | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[WorldOptions],
) -> Ranking:
    """Evaluate agents under one rule set and with the same seeds, on one board or on each of `boards` and `maps`.

    The defaults are those of the first agent that remembers any. `sense` and `moves` go to the agents that need them.
    `record` names a file for the games, and `ray` is the address of a Ray cluster to play them on.
    """
    require_kind(agents, list | tuple, "The agents to compare are a list")
    require_range("The number of agents", len(agents), 1, 1000)
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    if (relative or not flat) and not (sense and any(map(callable, agents))):
        raise InputError("relative and flat are for a function that is given a sense.")
    trials: list[tuple[Agent, World]] = []
    for place in each_board(boards, maps, options):
        players = load_together(
            agents, sense=sense, moves=moves, relative=relative, flat=flat, board=asked_board(place)
        )
        world = shared_world(players, place)
        trials += [(agent, world) for agent in players]
    if ray is not None and any(agent.decider.users for agent, _ in trials):
        raise InputError("A Python function plays in this process, and can't be sent to a Ray cluster.")
    for agent, world in trials[1:]:
        agent.require_fit(world.board)  # Refuse an agent before the others have played.
    reports = Ranking()
    so_far = progress and (lambda done: progress(len(reports) * games + done))
    recording = nullcontext() if record is None else replacing(output_path(record, force))
    with connected(ray), recording as file:
        for agent, world in trials:
            reports.append(_report(agent, world, games, seed, workers, ray, so_far, file))
    return reports


def _report(
    agent: Agent,
    world: World,
    games: int,
    seed: int,
    workers: int | None,
    ray: str | None,
    progress: Progress | None,
    file: BinaryIO | None,
) -> Report:
    in_python = nullcontext(PythonArena(agent, world, recording=bool(file)))
    with in_python if agent.decider.users else open_arena(agent, world, workers, ray) as arena:
        arena.warm_up()
        start = time.perf_counter()
        outcomes = arena.evaluate(seed, games, progress)
        seconds = time.perf_counter() - start
        if file:
            require_recordable(int(outcomes.steps.max()))
            played = enumerate(arena.moves_of(seed, outcomes.steps))
            file.writelines(record_of(world, seed, number, moves).line() for number, moves in played)
    return Report(agent.name, agent.assist, world, seed, outcomes, seconds, agent.caveat(world))

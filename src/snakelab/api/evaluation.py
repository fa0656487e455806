"""Judging agents on fresh games."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Unpack

from snakelab.agents import Agent
from snakelab.api.loading import AgentLike, load
from snakelab.arena.arena import Arena, Progress
from snakelab.arena.cluster import connected
from snakelab.arena.distributed import open_arena
from snakelab.arena.python import PythonArena
from snakelab.arena.report import Report
from snakelab.errors import InputError, require_range
from snakelab.files import PathLike, replacing, require_new
from snakelab.game import MAX_SEED, Board, Purpose, World, WorldOptions, series
from snakelab.play.record import Record, record_of

MAX_GAMES = 10_000_000


def affordable_games(board: Board) -> int:
    """For an evaluation that nobody asked for by size: 1,000 games, and fewer where one may take millions of steps."""
    return min(max(1_000_000 // board.cells, 2), 1000)


def evaluate(agent: AgentLike, **options: Any) -> Report:
    """Play `games` games that no training or validation plays, whatever its seed.

    `agent` is anything that `load` takes, such as a function from a `Game` to an action. With `sense`, a function
    is instead given a batch of observations and returns an action for each, as in an environment with the same
    `sense`, `relative` and `flat`. The board and the rules default to the agent's own. `record` names a new file
    for the games, and `ray` is the address of a Ray cluster to play them on. The options are those of `compare`.
    """
    return compare([agent], **options)[0]


def compare(
    agents: Sequence[AgentLike],
    *,
    games: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    sense: str | None = None,
    relative: bool = False,
    flat: bool = True,
    record: PathLike | None = None,
    progress: Progress | None = None,
    **options: Unpack[WorldOptions],
) -> list[Report]:
    """Evaluate agents on one board, under one rule set and with the same seeds.

    The defaults are those of the first agent that remembers any. `sense` applies to the agents that have one.
    """
    require_range("The number of agents", len(agents), 1, 1000)
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    if (relative or not flat) and not (sense and any(map(callable, agents))):
        raise InputError("relative and flat are for a function that is given a sense.")
    players = [
        load(agent, sense=sense, relative=relative, flat=flat) if callable(agent) else load(agent) for agent in agents
    ]
    players = [load(agent, sense=sense) if agent.sense else agent for agent in players]
    if sense is not None and not any(agent.sense for agent in players):
        raise InputError("A built-in agent reads the game itself, and can't be given a sense.")
    if ray is not None and any(agent.decider.in_python for agent in players):
        raise InputError("A Python function plays in this process, and can't be sent to a Ray cluster.")
    world = next((agent.world for agent in players if agent.decider.genes.size), World()).but(**options)
    world.require_an_end()
    for agent in players[1:]:
        agent.require_fit(world.board)  # Refuse an agent before the others have played.
    if record is not None:
        require_new(Path(record))
    reports: list[Report] = []
    so_far = progress and (lambda done: progress(len(reports) * games + done))
    with connected(ray), nullcontext() if record is None else replacing(Path(record)) as file:
        for agent in players:
            in_python = nullcontext(PythonArena(agent, world, recording=bool(file)))
            with in_python if agent.decider.in_python else open_arena(agent, world, workers, ray) as arena:
                arena.warm_up()
                start = time.perf_counter()
                outcomes = arena.evaluate(seed, games, so_far)
                seconds = time.perf_counter() - start
                for number, moves in enumerate(arena.moves_of(seed, outcomes.steps) if file else ()):
                    file.write(record_of(world, seed, number, moves).line())  # type: ignore[union-attr]
            reports.append(Report(agent.name, agent.assist, world, seed, outcomes, seconds, agent.caveat(world)))
    return reports


def record_game(agent: Agent, world: World, seed: int, number: int) -> Record:
    """Game `number` of the evaluation with this seed."""
    require_range("The seed", seed, 0, MAX_SEED)
    require_range("The game's number", number, 0, MAX_GAMES)
    with Arena(agent, world, 1) as arena:
        steps = arena.play(series(seed, Purpose.EVALUATION), 1, first=number).steps[0]
        return record_of(world, seed, number, next(arena.moves_of(seed, steps, number)))

"""Judging agents on fresh games."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.api.loading import AgentLike, load
from snakelab.arena.arena import Arena, Progress
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.recording import record_of, records_of
from snakelab.arena.report import Report
from snakelab.errors import InputError, require_range
from snakelab.files import PathLike, replacing, require_new
from snakelab.game.match import Action
from snakelab.game.position import ENDINGS
from snakelab.game.record import Record
from snakelab.game.streams import MAX_SEED, Purpose, series
from snakelab.game.world import World, WorldOptions
from snakelab.senses.game import Game

MAX_GAMES = 10_000_000

Policy = Callable[[Game], Action]


def evaluate(
    agent: AgentLike | Policy,
    *,
    games: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    sense: str | None = None,
    record: PathLike | None = None,
    progress: Progress | None = None,
    **options: Unpack[WorldOptions],
) -> Report:
    """Play `games` games that no training or validation plays, whatever its seed.

    `agent` is anything that `load` takes, or a function from a `Game` to an action. The board and the rules
    default to the agent's own. `record` names a new file for the games.
    """
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    if record is not None:
        require_new(Path(record))
    if callable(agent):
        if sense is not None:
            raise InputError("A function is given the game, and can call game.observe(sense) itself.")
        return _evaluate_function(agent, World().but(**options), games, seed, record, progress)

    agent = load(agent, sense=sense)
    with Arena(agent, agent.world.but(**options), workers) as arena:
        arena.warm_up()
        start = time.perf_counter()
        played = arena.play(series(seed, Purpose.EVALUATION), games, progress=progress)
        seconds = time.perf_counter() - start
        outcomes = Outcomes(*(values[0] for values in played))
        if record is not None:
            _write(record, records_of(arena, seed, outcomes.steps))
    return Report(agent.name, agent.assist, arena.world, seed, outcomes, seconds)


def _evaluate_function(
    policy: Policy, world: World, games: int, seed: int, record: PathLike | None, progress: Progress | None
) -> Report:
    world.require_an_end()
    outcomes, seconds, moves_made = new_outcomes(games), 0.0, []
    for number in range(games):
        game, moves = Game(world=world, seed=seed, number=number), bytearray()
        start = time.perf_counter()
        while not game.over:
            action = policy(game)
            if game.steps != len(moves):
                raise InputError("The function moved the game itself. To look ahead, move a game.copy().")
            game.step(action)
            moves.append(game.heading)
        seconds += time.perf_counter() - start
        outcomes.scores[number], outcomes.steps[number] = game.score, game.steps
        outcomes.endings[number] = ENDINGS[str(game.ending)]
        if record is not None:
            moves_made.append(np.frombuffer(moves, np.uint8))
        if progress:
            progress(number + 1)
    if record is not None:
        _write(record, (record_of(world, seed, number, moves) for number, moves in enumerate(moves_made)))
    # What a function works out for itself is unknown, so its label can't be "none".
    return Report(getattr(policy, "__name__", type(policy).__name__), "unknown", world, seed, outcomes, seconds)


def _write(path: PathLike, records: Iterable[Record]) -> None:
    with replacing(Path(path)) as file:
        file.writelines(record.line() for record in records)


def record_game(agent: Agent, world: World, seed: int, number: int) -> Record:
    """Game `number` of the evaluation with this seed."""
    require_range("The seed", seed, 0, MAX_SEED)
    require_range("The game's number", number, 0, MAX_GAMES)
    with Arena(agent, world, 1) as arena:
        steps = arena.play(series(seed, Purpose.EVALUATION), 1, first=number).steps[0]
        return next(records_of(arena, seed, steps, number))


def compare(
    agents: Sequence[AgentLike],
    *,
    games: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    sense: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[WorldOptions],
) -> list[Report]:
    """Evaluate agents on one board, under one rule set and with the same seeds.

    The defaults are those of the first agent that isn't built in. `sense` applies to the agents that have one.
    """
    if not agents:
        raise InputError("There are no agents to compare.")
    loaded = [load(agent) for agent in agents]
    loaded = [load(agent, sense=sense) if agent.sense else agent for agent in loaded]
    world = next((agent for agent in loaded if agent.sense), loaded[0]).world.but(**options)
    for agent in loaded:
        agent.player(world.board)  # Refuse an agent before the others have played.

    reports: list[Report] = []
    overall = progress and (lambda done: progress(len(reports) * games + done))
    for agent in loaded:
        reports.append(
            evaluate(agent, games=games, seed=seed, workers=workers, progress=overall, board=world.board, rules=world.rules)
        )
    return reports

"""Judging agents on fresh games."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Unpack

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.api.batched import Model, batch_size, play_batched
from snakelab.api.loading import AgentLike, load
from snakelab.arena.arena import Arena, Progress
from snakelab.arena.cluster import connected
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.recording import record_of, records_of
from snakelab.arena.report import Report
from snakelab.arena.spread import open_arena
from snakelab.envs.stepper import Stepper
from snakelab.errors import InputError, require_range
from snakelab.files import PathLike, replacing, require_new
from snakelab.game.board import Board
from snakelab.game.match import Action
from snakelab.game.position import ENDINGS
from snakelab.game.record import Record
from snakelab.game.streams import MAX_SEED, Purpose, series
from snakelab.game.world import World, WorldOptions
from snakelab.senses.game import Game

MAX_GAMES = 10_000_000

Policy = Callable[[Game], Action] | Model


def affordable_games(board: Board) -> int:
    """For an evaluation that nobody asked for by size: 1,000 games, and fewer where one may take millions of steps."""
    return min(max(1_000_000 // board.cells, 2), 1000)


def evaluate(
    agent: AgentLike | Policy,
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
) -> Report:
    """Play `games` games that no training or validation plays, whatever its seed.

    `agent` is anything that `load` takes, or a function from a `Game` to an action. With `sense`, a function
    is instead given a batch of observations and returns an action for each, as in an environment with the same
    `sense`, `relative` and `flat`. The board and the rules default to the agent's own. `record` names a new file
    for the games, and `ray` is the address of a Ray cluster to play them on.
    """
    (report,) = compare(
        [agent],
        games=games,
        seed=seed,
        workers=workers,
        ray=ray,
        sense=sense,
        relative=relative,
        flat=flat,
        record=record,
        progress=progress,
        **options,
    )
    return report


def compare(
    agents: Sequence[AgentLike | Policy],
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
    players = [agent if callable(agent) else load(agent) for agent in agents]
    sensing = [agent for agent in players if isinstance(agent, Agent) and agent.sense]
    functions = any(map(callable, players))
    if sense is not None and not (sensing or functions):
        raise InputError("A built-in agent reads the game itself, and can't be given a sense.")
    if functions and ray is not None:
        raise InputError("A Python function plays in this process, and can't be sent to a Ray cluster.")
    if (relative or not flat) and not (sense and functions):
        raise InputError("relative and flat are for a function that is given a sense.")
    players = [load(agent, sense=sense) if isinstance(agent, Agent) and agent.sense else agent for agent in players]
    world = (sensing[0].world if sensing else World()).but(**options)
    world.require_an_end()
    for agent in players[1:]:
        if isinstance(agent, Agent):
            agent.player(world.board)  # Refuse an agent before the others have played.
    if record is not None:
        require_new(Path(record))

    reports: list[Report] = []
    with connected(ray), nullcontext() if record is None else replacing(Path(record)) as file:
        trial = _Trial(world, games, seed, file, progress and (lambda done: progress(len(reports) * games + done)))
        for agent in players:
            if isinstance(agent, Agent):
                reports.append(trial.of_agent(agent, workers, ray))
            else:
                reports.append(trial.of_model(agent, sense, relative, flat) if sense else trial.of_function(agent))
    return reports


@dataclass(frozen=True)
class _Trial:
    world: World
    games: int
    seed: int
    recording: BinaryIO | None
    progress: Progress | None

    def of_agent(self, agent: Agent, workers: int | None, ray: str | None) -> Report:
        with open_arena(agent, self.world, workers, ray) as arena:
            arena.warm_up()
            start = time.perf_counter()
            played = arena.play(series(self.seed, Purpose.EVALUATION), self.games, progress=self.progress)
            seconds = time.perf_counter() - start
            outcomes = Outcomes(*(values[0] for values in played))
            if self.recording:
                self.recording.writelines(record.line() for record in records_of(arena, self.seed, outcomes.steps))
        return Report(agent.name, agent.assist, self.world, self.seed, outcomes, seconds, agent.caveat(self.world))

    def of_model(self, model: Any, sense: str, relative: bool, flat: bool) -> Report:
        board, outcomes, moves = self.world.board, new_outcomes(self.games), {}
        count = batch_size(self.games, board.size)
        stepper = Stepper(count, board=board, rules=self.world.rules, sense=sense, relative=relative, flat=flat)
        start = time.perf_counter()
        for done, game in enumerate(play_batched(model, stepper, self.games, self.seed, bool(self.recording)), 1):
            for column, value in zip(outcomes, (game.score, game.steps, game.ending), strict=True):
                column[game.number] = value
            if self.recording:
                moves[game.number] = game.moves
            if self.progress:
                self.progress(done)
        seconds = time.perf_counter() - start
        if self.recording:
            self.recording.writelines(record_of(self.world, self.seed, n, moves[n]).line() for n in sorted(moves))
        return Report(
            _name(model), getattr(model, "assist", stepper.sense.assist), self.world, self.seed, outcomes, seconds
        )

    def of_function(self, policy: Any) -> Report:
        outcomes, seconds = new_outcomes(self.games), 0.0
        for number in range(self.games):
            game, moves = Game(world=self.world, seed=self.seed, number=number), bytearray()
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
            if self.recording:
                self.recording.write(record_of(self.world, self.seed, number, np.frombuffer(moves, np.uint8)).line())
            if self.progress:
                self.progress(number + 1)
        # A function is handed the whole game and may search it, which is what `solver` stands for.
        return Report(_name(policy), getattr(policy, "assist", "solver"), self.world, self.seed, outcomes, seconds)


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def record_game(agent: Agent, world: World, seed: int, number: int) -> Record:
    """Game `number` of the evaluation with this seed."""
    require_range("The seed", seed, 0, MAX_SEED)
    require_range("The game's number", number, 0, MAX_GAMES)
    with Arena(agent, world, 1) as arena:
        steps = arena.play(series(seed, Purpose.EVALUATION), 1, first=number).steps[0]
        return next(records_of(arena, seed, steps, number))

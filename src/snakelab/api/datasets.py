"""An agent's games as arrays, for imitation and offline learning."""

import math
from collections.abc import Iterator, Mapping
from typing import Unpack

import numpy as np

from snakelab.agents import Agent, Moves
from snakelab.api.evaluation import MAX_GAMES, shared_world
from snakelab.api.loading import AgentLike, asked_board, load
from snakelab.arena.arena import MAX_WORKERS, Arena, available_cores
from snakelab.arena.batch import new_batch
from snakelab.arena.loop import Outcomes
from snakelab.arena.python import PythonArena
from snakelab.arena.rewards import Rewards
from snakelab.arena.stepper import TERMINATES, TRUNCATES
from snakelab.arena.transcripts import Dataset, logged_games, transcribe
from snakelab.errors import InputError, require_range
from snakelab.game import MAX_SEED, Purpose, World, WorldOptions, series
from snakelab.senses.catalogue import find_sense

MAX_BYTES = 8 * 2**30


def dataset(
    agent: AgentLike,
    *,
    games: int = 100,
    seed: int = 0,
    sense: str | None = None,
    relative: bool | None = None,
    flat: bool = True,
    rewards: Rewards | Mapping[str, float] | None = None,
    workers: int | None = None,
    **options: Unpack[WorldOptions],
) -> Dataset:
    """The observations, actions and rewards of `games` games, as an environment with these options and `seed` has them.

    No evaluation plays these games. `sense` and `relative` say what is written down, and leave the agent as it is:
    by default they are its own, or else `window`. A model that has to be told its sense goes through `load` first.
    """
    workers = min(available_cores(), MAX_WORKERS) if workers is None else workers
    require_range("The number of workers", workers, 1, MAX_WORKERS)
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    player = load(agent, board=asked_board(options))
    world, key = shared_world([player], options), series(seed, Purpose.TRAINING)
    moves = Moves.parse({"relative": player.moves.relative and sense is None if relative is None else relative})
    sense = (player.sense or "window") if sense is None else sense
    table = Rewards.parse({} if rewards is None else rewards, prefix="rewards")
    batches = [new_batch(world, 1, sense, moves, table) for _ in range(min(workers, games))]
    found = find_sense(sense, moves.relative)
    shape = found.shape(world.board, found.fit(world.board), flat)
    kind = np.dtype(np.float32)

    parts, rows = [], 0
    for outcomes, made in _played(player, world, seed, games, workers):
        parts.append((outcomes.steps, outcomes.endings, made))
        rows += len(made)
        if rows * math.prod(shape) * kind.itemsize > MAX_BYTES:
            limit = f"the limit of {MAX_BYTES // 2**30} GB"
            raise InputError(f"The observations of {games:,} games are past {limit}. Take fewer, a seed at a time.")
    steps, endings, made = map(np.concatenate, zip(*parts, strict=True))

    columns = np.zeros(rows, np.int64), np.zeros(rows, np.float32), np.zeros(rows, bool), np.zeros(rows, bool)
    data = Dataset(np.empty((rows, math.prod(shape)), kind), *columns, np.zeros(rows, np.int32))
    for batch in batches:
        batch.series[0] = key
    with found.blame:
        transcribe(batches, steps, made, data)
    lasts = np.cumsum(steps) - 1
    data.terminated[lasts], data.truncated[lasts] = TERMINATES[endings], TRUNCATES[endings]
    return data._replace(observations=data.observations.reshape(rows, *shape))


def _played(agent: Agent, world: World, seed: int, games: int, workers: int) -> Iterator[tuple[Outcomes, np.ndarray]]:
    if agent.decider.users:
        python = PythonArena(agent, world, recording=True, purpose=Purpose.TRAINING)
        outcomes = python.evaluate(seed, games)
        yield outcomes, np.concatenate(list(python.moves_of(seed, outcomes.steps)))
    else:
        with Arena(agent, world, workers) as arena:
            yield from logged_games(arena, series(seed, Purpose.TRAINING), games)

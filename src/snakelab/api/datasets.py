"""An agent's games as arrays, for imitation and offline learning."""

from collections.abc import Mapping
from typing import Unpack

import numpy as np

from snakelab.agents import Agent, Moves, Rewards
from snakelab.api.entries import shared_world
from snakelab.api.evaluation import MAX_GAMES
from snakelab.api.loading import AgentLike, asked_board, load_as_it_is
from snakelab.arena.arena import MAX_WORKERS, available_cores
from snakelab.arena.batch import new_batch
from snakelab.arena.batched import BatchArena
from snakelab.arena.python import PythonArena
from snakelab.arena.transcripts import Dataset, Script, Writer, transcribe
from snakelab.errors import require_range
from snakelab.game import MAX_SEED, Purpose, World, WorldOptions, series
from snakelab.senses.catalogue import find_sense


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
    by default they are its own, or else `window`. A model that has no sense of its own is given them.
    """
    workers = min(available_cores(), MAX_WORKERS) if workers is None else workers
    require_range("The number of workers", workers, 1, MAX_WORKERS)
    require_range("The number of games", games, 1, MAX_GAMES)
    require_range("The seed", seed, 0, MAX_SEED)
    player = load_as_it_is(agent, sense=sense, relative=bool(relative), flat=flat, board=asked_board(options))
    world = shared_world([player], options)
    moves = Moves.parse({"relative": player.moves.relative and sense is None if relative is None else relative})
    sense = (player.sense or "window") if sense is None else sense
    table = Rewards.parse({} if rewards is None else rewards, prefix="rewards")
    batches = [new_batch(world, 1, sense, moves, table) for _ in range(min(workers, games))]
    for batch in batches:
        batch.series[0] = series(seed, Purpose.TRAINING)
    found, own = find_sense(sense, moves.relative), player.find_sense()
    if player.decider.users or player.decider.batched:
        made, starts = _moves_in_python(player, world, seed, games, workers)
        writers = [Writer(batch, Script(made, starts, batch.numbers), False) for batch in batches]
    else:
        same_sense = (sense, moves.relative) == (player.sense, player.moves.relative)
        writers = [Writer(batch, player.compile(world.board)[0], same_sense) for batch in batches]
    shape = found.shape(world.board, found.fit(world.board), flat and not found.image)
    with player.blame if player.decider.blame or (own and own.users) else found.blame:
        return transcribe(writers, games, shape, np.dtype(found.dtype))


def _moves_in_python(agent: Agent, world: World, seed: int, games: int, workers: int) -> tuple[np.ndarray, np.ndarray]:
    """The moves of all the games, and where each game's begin."""
    if agent.decider.batched:
        with BatchArena(agent, world, workers) as batched:
            moves = list(batched.recorded(series(seed, Purpose.TRAINING), games))
    else:
        arena = PythonArena(agent, world, recording=True, purpose=Purpose.TRAINING)
        moves = list(arena.moves_of(seed, arena.evaluate(seed, games).steps))
    return np.concatenate(moves), np.cumsum([0, *map(len, moves)])

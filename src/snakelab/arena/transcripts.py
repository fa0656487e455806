"""Games written out move by move: what was sensed, what was done, and what it earned."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents import Player
from snakelab.arena.batch import Batch
from snakelab.arena.stepper import TERMINATES, TRUNCATES
from snakelab.errors import InputError
from snakelab.game import NONE, Ending, Position
from snakelab.jit import compiled, kernel

MAX_BYTES = 8 * 2**30
_CHUNK_BYTES, _CHUNK_ROWS = 2**24, 2**18  # Ctrl-C waits for a chunk.
_SHARES_PER_WORKER = 4


class Dataset(NamedTuple):
    """A row for each move, game after game."""

    observations: np.ndarray  # before the move
    actions: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray  # the move won or died
    truncated: np.ndarray  # the move starved or reached the step limit
    games: np.ndarray  # the number of its game

    def __repr__(self) -> str:
        moves, *shape = self.observations.shape
        return f"<Dataset of {moves:,} moves in {self.games[-1] + 1:,} games, each observed as {tuple(shape)}>"


def _empty(rows: int, width: int, dtype: np.dtype) -> Dataset:
    others = (np.empty(rows, kind) for kind in (np.int64, np.float32, bool, bool, np.int32))
    return Dataset(np.empty((rows, width), dtype), *others)


def _chunk(rows: int, width: int, dtype: np.dtype) -> Dataset:
    """Its columns share one allocation, which is large enough for the system to give it huge pages."""
    kinds: tuple[Any, ...] = (dtype, width), np.uint8, np.float32, bool, bool, np.int32
    sizes = [8 * math.ceil(rows * np.dtype(kind).itemsize / 8) for kind in kinds]
    parts = np.split(np.empty(sum(sizes), np.uint8), np.cumsum(sizes[:-1]))
    return Dataset(*(np.frombuffer(part, kind, rows) for part, kind in zip(parts, kinds, strict=True)))


@compiled
class Script(NamedTuple):
    """In place of a player: the moves that one in Python has made."""

    moves: np.ndarray
    starts: np.ndarray  # [game] where its moves begin
    numbers: np.ndarray  # its batch's
    inputs: np.ndarray = np.empty(0, np.float32)

    def choose(self, game: Position) -> int:
        return self.moves[self.starts[self.numbers[0] - 1] + game.snake.steps]


class Writer(NamedTuple):
    """What one thread needs."""

    batch: Batch  # of one game
    player: Player | Script
    same_sense: bool  # the player's inputs are the observation, which then isn't worked out twice


@kernel
def _write(writer: Writer, choices: np.ndarray, last: int, out: Dataset) -> int:
    """Play on until game `last` would begin or `out` is full. Returns the rows, or NONE if a move is no choice."""
    batch, player, same_sense = writer
    game = batch.at(0)
    for row in range(len(out.actions)):
        if game.snake.ending != Ending.PLAYING.value:
            if batch.numbers[0] == last:
                return row
            batch.restart(0)
        choice = choices[game.snake.heading, game.effect(player.choose(game))]
        if choice == NONE:
            return NONE
        observation = out.observations[row]
        if same_sense:
            for index in range(len(observation)):
                observation[index] = player.inputs[index]
        else:
            batch.sense(0, observation)
        out.actions[row], out.games[row] = choice, batch.numbers[0] - 1
        out.rewards[row] = batch.act(0, choice)
        out.terminated[row], out.truncated[row] = TERMINATES[game.snake.ending], TRUNCATES[game.snake.ending]
    return len(out.actions)


def transcribe(writers: Sequence[Writer], games: int, shape: tuple[int, ...], dtype: np.dtype) -> Dataset:
    """Play the first games of the batches' series. The result doesn't depend on the number of writers."""
    options, width = writers[0].batch.options, math.prod(shape)
    choices = np.full((len(options), len(options)), NONE)  # [heading, action]
    np.put_along_axis(choices, options, np.arange(options.shape[1]), axis=1)
    most_rows, room = (max(size // (width * dtype.itemsize), 1) for size in (MAX_BYTES, _CHUNK_BYTES))
    idle, counts = SimpleQueue[Writer](), list[int]()
    for writer in writers:
        idle.put(writer)

    def play(share: tuple[int, int]) -> list[Dataset]:
        writer, chunks = idle.get(), []
        try:
            writer.batch.numbers[0] = share[0]
            writer.batch.games.state.column("ending")[0] = Ending.STEP_LIMIT  # So that a new game begins.
            while True:
                chunk = _chunk(min(room, _CHUNK_ROWS), width, dtype)
                rows = _write(writer, choices, share[1], chunk)
                if rows == NONE:
                    raise InputError("The agent turned right round, which no relative move does.")
                counts.append(rows)
                if sum(counts) > most_rows:
                    raise InputError(f"The observations are past the limit of {MAX_BYTES >> 30} GB. Take fewer games.")
                chunks.append(Dataset(*(column[:rows] for column in chunk)))
                if rows < len(chunk.actions):
                    return chunks
        finally:
            idle.put(writer)

    shares = np.linspace(0, games, min(games, _SHARES_PER_WORKER * len(writers)) + 1).astype(int).tolist()
    with ThreadPoolExecutor(len(writers), thread_name_prefix="snakelab") as pool:
        try:
            chunks = [chunk for share in pool.map(play, pairwise(shares)) for chunk in share]
        finally:
            counts.append(most_rows + 1)  # Any thread that is still playing stops.
        whole = _joined(chunks, pool)
    return whole._replace(observations=whole.observations.reshape(-1, *shape))


def _joined(chunks: list[Dataset], pool: ThreadPoolExecutor) -> Dataset:
    """Each chunk is freed as soon as it is copied, so the rows are never held twice."""
    bounds, first = np.cumsum([0, *(len(chunk.actions) for chunk in chunks)]), chunks[0].observations
    whole, waiting = _empty(bounds[-1], first.shape[1], first.dtype), dict(enumerate(chunks))
    chunks.clear()

    def place(index: int) -> None:
        for column, part in zip(whole, waiting.pop(index), strict=True):
            column[bounds[index] : bounds[index + 1]] = part

    list(pool.map(place, list(waiting)))
    return whole

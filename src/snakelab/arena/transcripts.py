"""Games written out move by move: what was sensed, what was done, and what it earned."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
    kinds: tuple[Any, ...] = dtype, np.uint8, np.float32, bool, bool, np.int32
    counts = rows * width, *[rows] * 5
    sizes = [8 * math.ceil(count * np.dtype(kind).itemsize / 8) for count, kind in zip(counts, kinds, strict=True)]
    parts = np.split(np.empty(sum(sizes), np.uint8), np.cumsum(sizes[:-1]))
    first, *others = (part.view(kind)[:count] for part, kind, count in zip(parts, kinds, counts, strict=True))
    return Dataset(first.reshape(rows, width), *others)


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
    """Play on until game `last` would begin or `out` is full. Returns the rows, or NONE if a move is no choice.

    The observations are the player's inputs, if `out` has room for them.
    """
    batch, player, _ = writer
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
        for index in range(len(observation)):
            observation[index] = player.inputs[index]
        out.actions[row], out.games[row] = choice, batch.numbers[0] - 1
        out.rewards[row] = batch.act(0, choice)
        out.terminated[row], out.truncated[row] = TERMINATES[game.snake.ending], TRUNCATES[game.snake.ending]
    return len(out.actions)


@kernel
def _observe(batch: Batch, rows: Dataset) -> None:
    """Make the moves again, and fill in the observations. They go on from the game in progress, if there is one."""
    for row in range(len(rows.actions)):
        if batch.at(0).snake.ending != Ending.PLAYING.value:
            batch.restart(0)
        batch.sense(0, rows.observations[row])
        batch.games.tick(0, batch.options[batch.at(0).snake.heading, rows.actions[row]])


def transcribe(writers: Sequence[Writer], games: int, shape: tuple[int, ...], dtype: np.dtype) -> Dataset:
    """Play the first games of the batches' series. The result doesn't depend on the number of writers.

    Observations that the player doesn't work out anyway are left until the number of rows is known, and then go
    straight to their places.
    """
    options, width = writers[0].batch.options, math.prod(shape)
    choices = np.full((len(options), len(options)), NONE)  # [heading, action]
    np.put_along_axis(choices, options, np.arange(options.shape[1]), axis=1)
    most_rows, room = (max(size // (width * dtype.itemsize), 1) for size in (MAX_BYTES, _CHUNK_BYTES))
    idle, counts, at_once, room = SimpleQueue[Writer](), list[int](), writers[0].same_sense, min(room, _CHUNK_ROWS)
    for writer in writers:
        idle.put(writer)

    @contextmanager
    def writer_from(game: int) -> Iterator[Writer]:
        writer = idle.get()
        try:
            writer.batch.numbers[0] = game
            writer.batch.games.state.column("ending")[0] = Ending.STEP_LIMIT  # So that a new game begins.
            yield writer
        finally:
            idle.put(writer)

    def play(share: tuple[int, int]) -> list[Dataset]:
        chunks = []
        with writer_from(share[0]) as writer:
            while True:
                chunk = _chunk(room, width * at_once, dtype)
                rows = _write(writer, choices, share[1], chunk)
                if rows == NONE:
                    raise InputError("The agent turned right round, which no relative move does.")
                counts.append(rows)
                if sum(counts) > most_rows:
                    raise InputError(f"The observations are past the limit of {MAX_BYTES >> 30} GB. Take fewer games.")
                chunks.append(Dataset(*(column[:rows] for column in chunk)))
                if rows < room:
                    return chunks

    def observe(share: tuple[int, int]) -> None:
        first, end = np.searchsorted(whole.games, np.array(share, np.int32)).tolist()
        with writer_from(share[0]) as writer:
            for start in range(first, end, room):
                if counts[-1] > most_rows:
                    return
                _observe(writer.batch, Dataset(*(column[start : min(start + room, end)] for column in whole)))

    shares = np.linspace(0, games, min(games, _SHARES_PER_WORKER * len(writers)) + 1).astype(int).tolist()
    with ThreadPoolExecutor(len(writers), thread_name_prefix="snakelab") as pool:
        try:
            whole = _joined([chunk for share in pool.map(play, pairwise(shares)) for chunk in share], pool)
            if not at_once:
                whole = whole._replace(observations=np.empty((len(whole.actions), width), dtype))
                list(pool.map(observe, pairwise(shares)))
        finally:
            counts.append(most_rows + 1)  # Any thread that is still at work stops.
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

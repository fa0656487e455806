"""Recorded games: JSON Lines, a game a line, replayable without the agent or the random stream."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from snakelab.errors import InputError, require_range
from snakelab.files import MAX_FILE_BYTES, PathLike, as_path, as_text, parse_json
from snakelab.game import Board, Rules, World
from snakelab.play.game import Game
from snakelab.settings import Settings
from snakelab.versions import upgraded, version_of

_START = re.compile(r'\s*{.*"(board|rules|foods|moves)"\s*:')


class Record(Settings):
    """One game. Cells are cell numbers."""

    format: int = version_of("record")
    board: Board
    rules: Rules
    seed: int
    number: int = 0
    body: list[int]
    heading: int
    foods: list[int] = Field(min_length=1)
    moves: list[int]
    score: int
    ending: Literal["won", "wall", "body", "starved", "step_limit"]

    def line(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    def replay(self) -> Iterator[Game]:
        """The game before the first move and after each. It is the same object every time."""
        game = Game(world=World(self.board, self.rules), seed=self.seed, number=self.number)
        yield game.arrange(self.body, heading=self.heading, food=self.foods[0])
        for action in self.moves:
            if game.over:
                break
            upcoming = self.foods[game.score + 1 : game.score + 2]
            game.step(action, food=upcoming[0] if upcoming else None)
            yield game
        outcome = game.score, game.ending, game.steps, game.score + (game.ending != "won")
        if outcome != (self.score, self.ending, len(self.moves), len(self.foods)):
            raise InputError("The recorded game is damaged: its moves and foods don't lead to its score and ending.")


def is_recording(path: PathLike) -> bool:
    """Whether this is a file that starts as a recorded game does."""
    try:
        with Path(path).open("rb") as file:
            return bool(_START.match(file.read(4096).decode("utf-8-sig", errors="replace")))
    except (OSError, ValueError):
        return False


def read_record(path: PathLike, index: int = 0) -> Record:
    """Game number `index` of a file, counted from 0."""
    require_range("The game's number", index, 0, 10**9)
    path = as_path(path)
    source = f"{path}, game {index}"
    try:
        with path.open("rb") as file:
            lines = (as_text(line, path) for line in iter(lambda: file.readline(MAX_FILE_BYTES), b""))
            line = next(islice(filter(str.strip, lines), index, None), None)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    if line is None:
        raise InputError(f"{path} has no game {index}. Games are counted from 0.")
    return Record.parse(upgraded("record", parse_json(line, source), source), source)


def require_recordable(moves: int) -> None:
    """A move takes up to three bytes, and a longer line couldn't be read back."""
    if moves > MAX_FILE_BYTES // 4:
        raise InputError(f"A game of {moves:,} moves is past the limit of {MAX_FILE_BYTES // 4:,} for a record.")


def record_of(world: World, seed: int, number: int, moves: np.ndarray) -> Record:
    """The record of a finished game, from the moves that were made in it."""
    game = Game(world=world, seed=seed, number=number)
    body, heading = game.body_cells.tolist(), game.heading
    foods = game.follow(moves)
    if game.steps != len(moves) or not game.over:
        raise InputError("The game went differently when it was played again. A sense must not be random.")
    return Record.model_construct(
        board=world.board,
        rules=world.rules,
        seed=seed,
        number=number,
        body=body,
        heading=heading,
        foods=foods,
        moves=moves.tolist(),
        score=game.score,
        ending=game.ending,  # type: ignore[arg-type]
    )

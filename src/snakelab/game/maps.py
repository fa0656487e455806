"""Levels as people draw them: `#` is an obstacle, `S` the start, and `.` or a space an open cell. Or drawn by lot."""

import heapq
import random
import re
from functools import lru_cache
from typing import Any

import numpy as np

from snakelab.errors import InputError
from snakelab.files import PathLike, as_path, read_text
from snakelab.game.board import MAX_CELLS, Board

_OPEN, _OBSTACLE, _START = ".", "#", "S"
_SCATTERED = re.compile(r"([^+]+)\+\s*(\d{1,9})\s*(?:@\s*(\d{1,18})\s*)?")
MAX_SCATTERED_CELLS = 2**18


def _rows(lines: dict[int, str]) -> dict[int, str]:
    """A character for each cell, by line number. Spaces are open cells unless they only lay the drawing out."""
    drawn = {number: line.strip() for number, line in lines.items() if line.strip()}
    words = [line.split() for line in drawn.values()]
    separated = all(len(row) == 1 for row in words) or all(len(word) == 1 for row in words for word in row)
    if separated and any(_OPEN in line for line in drawn.values()):
        return {number: "".join(row) for number, row in zip(drawn, words, strict=True)}
    first, *_, last = 2 * list(drawn.values())
    walled = not (first + last).strip(_OBSTACLE) and all(row[0] == row[-1] == _OBSTACLE for row in drawn.values())
    # Any space outside the walls is no part of the level.
    if walled and len(drawn) > 2 and len(first) > 2 and len(set(map(len, drawn.values()))) == 1:
        return drawn
    # Editors drop the spaces at the end of a line, so short rows are filled up.
    filled = [number for number, line in lines.items() if line]
    width = max(map(len, lines.values()))
    return {number: lines[number].ljust(width) for number in range(filled[0], filled[-1] + 1)}


def read_map(path: PathLike) -> dict[str, Any]:
    """The values of a Board."""
    text = read_text(as_path(path), limit=8 * MAX_CELLS)
    if not text.strip():
        raise InputError(f"{path} is empty. A map is a grid of '.' and '#'.")
    lines = text.replace("s", _START).splitlines()
    if len(lines) * max(map(len, lines)) > 8 * MAX_CELLS:
        raise InputError(f"{path} is past the limit of {MAX_CELLS:,} cells.")
    rows = _rows(dict(enumerate(lines, 1)))
    width = len(next(iter(rows.values())))
    for number, row in rows.items():
        if stray := row.strip(f" {_OPEN}{_OBSTACLE}{_START}"):
            raise InputError(f"{path}, line {number}: a map holds only '#', 'S', '.' and spaces, not {stray[0]!r}.")
        if len(row) != width:
            raise InputError(f"{path}, line {number}: this row has {len(row)} cells, and the first has {width}.")
    marks = "".join(rows.values())
    if marks.count(_START) > 1:
        raise InputError(f"{path} has {marks.count(_START)} starts. Mark one cell with 'S'.")
    obstacles = np.flatnonzero(np.frombuffer(marks.encode(), np.uint8) == ord(_OBSTACLE)).tolist()
    return {
        "shape": (len(rows), width),
        "obstacles": obstacles,
        "start": marks.index(_START) if _START in marks else None,
    }


def named_board(name: Any) -> dict[str, Any]:
    """The values of a Board. `8x8+6@3` is 8x8 with 6 obstacles at random, from the seed 3, or from 0 without `@`."""
    if not (isinstance(name, str) and (parts := _SCATTERED.fullmatch(name))):
        return {"shape": name, "obstacles": (), "start": None}
    board = Board.parse({"shape": parts[1]}, prefix="board")
    return {"shape": board.shape, "obstacles": _scatter(board, int(parts[2]), int(parts[3] or 0)), "start": None}


@lru_cache(maxsize=128)
def _scatter(board: Board, count: int, seed: int) -> tuple[int, ...]:
    """Each cell draws a lot. The open region grows into whichever neighbour has the lowest, so it stays connected."""
    if board.size > MAX_SCATTERED_CELLS:
        raise InputError(f"Obstacles are drawn at random on up to {MAX_SCATTERED_CELLS:,} cells, and {board} has more.")
    if count > board.size - 2:
        raise InputError(f"{board} has room for at most {board.size - 2:,} obstacles, not {count:,}.")
    lot = random.Random(seed).random  # Python promises the same numbers in every version.
    lots = [(lot(), cell) for cell in range(board.size)]
    border = [min(lots)]
    unreached = set(range(board.size)) - {border[0][1]}
    for _ in range(board.size - count):
        for cell in unreached.intersection(board.beside(heapq.heappop(border)[1])):
            unreached.remove(cell)
            heapq.heappush(border, lots[cell])
    return (*unreached, *(cell for _, cell in border))

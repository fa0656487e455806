"""Levels as people draw them: `#` is an obstacle, `S` the start, and `.` or a space an open cell."""

from typing import Any

import numpy as np

from snakelab.errors import InputError
from snakelab.files import PathLike, as_path, read_text
from snakelab.game.board import MAX_CELLS

_OPEN, _OBSTACLE, _START = ".", "#", "S"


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

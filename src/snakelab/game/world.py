"""A board and rules together: everything that a game needs but a seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypedDict, Unpack

import numpy as np

from snakelab.errors import InputError, require_kind, require_known, unknown
from snakelab.files import PathLike
from snakelab.game.board import WALL, Board
from snakelab.game.engine import Games, Starts
from snakelab.game.maps import named_board, read_map
from snakelab.game.position import NEVER, Limits
from snakelab.game.rules import RULE_SETS, Rules
from snakelab.game.state import new_state
from snakelab.settings import changed, checked_changes, require_agreement

BoardLike = str | Sequence[int] | Board


_OPTION_OF_KEY = {"board": "board", "board.shape": "board", "board.wrap": "wrap"} | {
    "rules": "rules",
    "rules.name": "rules",
    "rules.max_steps": "max_steps",
}


class PlayOptions(TypedDict, total=False):
    wrap: bool | None
    map: PathLike | None
    rules: str | Rules | None
    max_steps: int | None
    set: Mapping[str, Any] | None  # dotted keys, like {"rules.tail_fatal": True}


class WorldOptions(PlayOptions, total=False):
    """How callers choose a board and rules. Whatever is left out, or None, keeps its default."""

    board: BoardLike | None


@dataclass(frozen=True)
class World:
    board: Board = field(default_factory=Board)
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self) -> None:
        if not RULE_SETS[self.rules.name].any_dimension:
            self.board.require_flat(f"The rule set '{self.rules.name}'")

    def __str__(self) -> str:
        return f"{self.board}, rules {self.rules}"

    def but(self, **options: Unpack[WorldOptions]) -> "World":
        """This world with the options applied."""
        require_known("option", options, WorldOptions.__annotations__)
        changes = checked_changes(options.get("set"))
        for key, option in _OPTION_OF_KEY.items():
            require_agreement(changes, key, f"The option {option}", options.get(option))
        rules = changes.pop("rules.name", None) or changes.pop("rules", None) or options.get("rules")
        board, map_file = changes.pop("board", None) or options.get("board"), options.get("map")
        if board is not None and map_file is not None:
            raise InputError("Give a board or a map, not both: a map has its own size.")

        data: dict[str, Any] = {
            "board": dict(board if isinstance(board, Board) else self.board),
            "rules": dict(self.rules if rules is None else Rules.parse(rules)),
        }
        if map_file is not None:
            data["board"] |= read_map(map_file)
        elif board is not None and not isinstance(board, Board):
            data["board"] |= named_board(board)
        flags = {"board.wrap": options.get("wrap"), "rules.max_steps": options.get("max_steps")}
        data = changed(data, {key: value for key, value in flags.items() if value is not None} | changes)
        for key in changes:
            if not key.startswith(("board.", "rules.")):
                keys = [f"rules.{name}" for name in Rules.model_fields] + ["board.shape", "board.wrap"]
                raise unknown("key", key, keys)
        return World(Board.parse(data["board"], prefix="board"), Rules.parse(data["rules"], prefix="rules"))

    def within(self, steps: int) -> "World":
        """With a step limit, unless its own is lower. 0 is no limit."""
        return self.but(max_steps=min(filter(None, (steps, self.rules.max_steps)), default=0))

    def require_an_end(self) -> None:
        if not self.rules.always_ends:
            raise InputError("Under these rules a looping snake would play for ever. Add --max-steps.")

    def games(self, count: int) -> Games:
        """Room for `count` games, none of them begun."""
        board, rules = self.board, self.rules
        limits = Limits(
            start_length=rules.start_length,
            ignores_reversal=rules.reversal == "ignored",
            reversal_fatal=rules.reversal == "fatal",
            tail_fatal=rules.tail_fatal,
            starve_steps=rules.starve_steps + rules.starve_per_cell * board.cells if rules.starves else NEVER,
            starve_per_length=rules.starve_per_length,
            allowance=rules.allowance or NEVER,
            allowance_per_food=rules.allowance_per_food,
            max_steps=rules.max_steps or NEVER,
        )
        return Games(board.graph, limits, _starts(self), new_state(board, count))


def each_board(boards: Sequence[BoardLike], maps: Sequence[PathLike], options: WorldOptions) -> list[WorldOptions]:
    """The options once for each of some boards and maps, after any that they name themselves."""
    for given in (boards, maps):
        require_kind(given, list | tuple, "boards and maps are each a list")
    rest: WorldOptions = options | {"board": None, "map": None}
    own = options.get("board") is not None or options.get("map") is not None or not (boards or maps)
    return [*[options] * own, *(rest | {"board": board} for board in boards), *(rest | {"map": file} for file in maps)]


@lru_cache(maxsize=8)
def _starts(world: World) -> Starts:
    board, rules = world.board, world.rules
    named = {"north": [board.dimensions], "east": [board.dimensions - 1]}
    headings = named.get(rules.start_heading, range(board.actions))
    if rules.start_length == 1:  # The places are the same for every heading.
        tails = _tails(world, 0)
        return Starts(np.array([(heading, 0, len(tails)) for heading in headings]), tails)
    rows: list[tuple[int, int, int]] = []
    tails = np.empty(0, np.int32)
    for heading in headings:
        if len(more := _tails(world, heading)):
            rows.append((heading, len(tails), len(more)))
            tails = np.concatenate([tails, more])
    if not rows or rules.start_length >= board.cells:
        raise InputError(f"{board} has no room to start a snake of length {rules.start_length}.")
    return Starts(np.array(rows), tails)


def _tails(world: World, heading: int) -> np.ndarray:
    """The tails of the straight snakes whose heads are in the starting area, or else nearest to it."""
    board, graph = world.board, world.board.graph
    heads = tails = graph.open_cells
    for _ in range(world.rules.start_length - 1):
        tails = graph.neighbours[tails, graph.opposite(heading)]
        fits = (tails != WALL) & (tails != heads)
        heads, tails = heads[fits], tails[fits]
    distance = np.zeros((), np.int32)
    for axis, side in enumerate(board.shape):
        low, high = (
            _starting_range(world.rules, side) if board.start is None else (board.coordinates(board.start)[axis],) * 2
        )
        along = np.arange(side, dtype=np.int32)
        distance = np.add.outer(distance, np.abs(along - along.clip(low, high)))
    distance = distance.ravel()[heads]
    return tails[distance == distance.min(initial=board.size)]


def _starting_range(rules: Rules, side: int) -> tuple[int, int]:
    if rules.start == "centre":
        return side // 2, side // 2
    before, after = rules.margin_before, rules.margin_after
    if before + after >= side:  # Lower the wider margin, then both, until a cell is left.
        widest = max(side - 1 - min(before, after), (side - 1) // 2)
        before, after = min(before, widest), min(after, widest)
    return before, side - 1 - after

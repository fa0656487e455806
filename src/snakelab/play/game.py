"""One game, stepped from Python."""

import hashlib
import itertools
import secrets
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar, Unpack, cast

import numpy as np

from snakelab.errors import InputError, require_kind, require_range
from snakelab.game import (
    EMPTY,
    ENDING_NAMES,
    FOOD,
    HEAD,
    MAX_SEED,
    MOVE_NAMES,
    NONE,
    OBSTACLE,
    SAME_FOOD,
    WALL,
    Board,
    BoardLike,
    Games,
    PlayOptions,
    Purpose,
    Rules,
    State,
    World,
    derive,
    room_for_copy,
    series,
)
from snakelab.jit import entry_point
from snakelab.play import kernels
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Sense

Coordinates = tuple[int, ...]
Action = int | np.integer | str | Sequence[int] | np.ndarray

Tool = TypeVar("Tool")
MAX_MARKS = 2500
_SEEDED_COPIES = 1001  # a stream under a seed that no real game has
_first_clocks = itertools.count(0, 2**32)  # far apart, so that no game takes another's memory for its own


def _new_clock() -> int:
    return next(_first_clocks) % 2**62


class Game:
    """A game that moves when `step` is called.

    It is game `number` of those that an evaluation with the same `seed` plays. Without a seed, one is drawn.
    Cells are given as coordinates, and may be passed as coordinates or as cell numbers.

    >>> game = Game(board="3^4", seed=0)
    >>> game.step((0, 0, -1, 0))
    >>> game.steps
    1
    """

    _marked: tuple[int, Sequence[Action]] = NONE, ()  # at which step, and what

    def __init__(
        self,
        board: BoardLike | None = None,
        *,
        seed: int | None = None,
        number: int = 0,
        world: World | None = None,
        purpose: Purpose = Purpose.EVALUATION,
        **options: Unpack[PlayOptions],
    ) -> None:
        self.world = World() if world is None else world
        require_kind(self.world, World, "world must be an agent's or a game's")
        if board is not None or options:
            self.world = self.world.but(board=board, **options)
        self.seed = secrets.randbelow(10**6) if seed is None else seed
        require_range("The seed", self.seed, 0, MAX_SEED)
        require_range("The game's number", number, 0, MAX_SEED - 1)
        self.number, self._purpose = number, purpose
        self._attach(self.world.games(1), {}, is_copy=False)
        kernels.begin(self.games, derive(series(self.seed, purpose), number), _new_clock())

    def _attach(self, games: Games, shared_tools: dict[object, Any], is_copy: bool) -> None:
        self.games, self._snake, self._coordinates = games, games.state.snake(0), games.board.coordinates
        self._shared_tools, self._is_copy, self._copies = shared_tools, is_copy, 0
        self.tools: dict[object, Any] = {}

    def tool(self, owner: object, build: Callable[[Self], Tool], remembers: bool = False) -> Tool:
        """The scratch space of a sense or an agent in this game.

        Building one costs far more than a move, so a game's copies take turns with one. A tool that `remembers`
        a plan passes to another copy only once its own is gone.
        """
        if owner in self.tools:
            return self.tools[owner]
        if not self._is_copy:
            return self.tools.setdefault(owner, build(self))
        key = owner, threading.get_ident()
        tool, holder = self._shared_tools.get(key, (None, None))
        if tool is None or (remembers and holder()):
            tool = build(self)
        self._shared_tools[key] = tool, weakref.ref(self)
        return self.tools.setdefault(owner, tool) if remembers else tool

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    @property
    def position_key(self) -> tuple[bytes, int | None, int, str | None]:
        """The body, food, heading and ending as one value, which stays as it is when the game moves on."""
        return self.body_cells.tobytes(), self.food_cell, self.heading, self.ending

    def __eq__(self, other: object) -> bool:
        """The same position in the same world, however many steps led to it."""
        if not isinstance(other, Game):
            return NotImplemented
        return self.position_key == other.position_key and self.world == other.world

    def __hash__(self) -> int:
        return hash(self.position_key)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.world, self.seed, self.number, self._purpose, self._copies, self.games.state

    def __setstate__(self, values: tuple[Any, ...]) -> None:
        self.world, self.seed, self.number, self._purpose, copies, state = values
        self._attach(self.world.games(1), {}, is_copy=False)
        self.become(state)
        self._copies = copies

    def become(self, state: State) -> None:
        """Take the position, and the foods to come, of another game in this world."""
        kernels.copy(self.games.state, state, 0, SAME_FOOD, _new_clock())

    @property
    def board(self) -> Board:
        return self.world.board

    @property
    def rules(self) -> Rules:
        return self.world.rules

    @property
    def head(self) -> Coordinates:
        return tuple(self._coordinates[self._snake["head"]].tolist())

    @property
    def food(self) -> Coordinates | None:
        """None once the board is full."""
        return None if self.ending == "won" else tuple(self._coordinates[self._snake["food"]].tolist())

    @property
    def head_cell(self) -> int:
        return int(self._snake["head"])

    @property
    def food_cell(self) -> int | None:
        return None if self.ending == "won" else int(self._snake["food"])

    def newest_cells(self, count: int) -> np.ndarray:
        """Where the head has been, latest first: `body_cells`, and on up to as many as the board has."""
        return self.games.state.rings.take(self._snake["front"] - np.arange(count), mode="wrap")

    @property
    def body_cells(self) -> np.ndarray:
        """The body as cell numbers, head first."""
        return self.newest_cells(self.length)

    @property
    def body(self) -> list[Coordinates]:
        """Head first."""
        return list(map(tuple, self._coordinates[self.body_cells].tolist()))

    @property
    def cells(self) -> np.ndarray:
        """The N-D board: -2 obstacle, -1 food, 0 empty, 1 the head, then 2, 3, ... down to the tail."""
        cells = np.full(self.board.size, OBSTACLE, np.int32)
        cells[self.games.board.open_cells] = EMPTY
        cells[self._snake["food"]] = FOOD
        cells[self.body_cells] = HEAD + np.arange(self.length)
        return cells.reshape(self.board.shape)

    @property
    def heading(self) -> int:
        return int(self._snake["heading"])

    @property
    def length(self) -> int:
        return int(self._snake["length"])

    @property
    def score(self) -> int:
        return int(self._snake["score"])

    @property
    def steps(self) -> int:
        return int(self._snake["steps"])

    @property
    def over(self) -> bool:
        return bool(self._snake["ending"])

    @property
    def ending(self) -> str | None:
        """`won`, `wall`, `body`, `starved` or `step_limit`; None while the game goes on."""
        return ENDING_NAMES[self._snake["ending"]]

    @property
    def food_offsets(self) -> list[int]:
        """From the head, along each axis; the shorter way round on a wrapping board."""
        offsets = np.empty(self.board.dimensions, np.int64)
        kernels.survey(self.games, offsets)
        return offsets.tolist()

    @property
    def fatal_bits(self) -> int:
        """Bit `a` is set if action `a` is fatal."""
        return kernels.survey(self.games, np.empty(self.board.dimensions, np.int64))

    def is_fatal(self, action: Action) -> bool:
        return bool(self.fatal_bits >> self.action_number(action) & 1)

    def neighbour(self, cell: Action, action: Action) -> Coordinates | None:
        """Where an action leads from a cell. None for a wall or an obstacle."""
        known = self._shared_tools.setdefault("neighbours", {})  # A search asks for the same ones again and again.
        key = cell if type(cell) is tuple else self._cell(cell)
        if key not in known:
            reached = self.games.board.neighbours[self._cell(cell)]
            known[key] = [None if each == WALL else tuple(self._coordinates[each].tolist()) for each in reached]
        return known[key][self.action_number(action)]

    def mark(self, cells: Iterable[Action]) -> None:
        """For a bot: the cells that Look inside draws at this move, such as its path."""
        self._marked = self.steps, list(itertools.islice(cells, MAX_MARKS))

    @property
    def marks(self) -> list[int]:
        """The numbers of the marked cells, without any that is not on the board."""
        found = []
        for cell in self._marked[1] if self._marked[0] == self.steps else ():
            with suppress(InputError):
                found.append(self._cell(cell))
        return found

    def follow(self, moves: np.ndarray, *, until_food: bool = False) -> list[int]:
        """Make many moves at once, as far as the game goes. Returns the present food and each that followed."""
        if moves.size and not 0 <= moves.min() <= moves.max() < self.board.actions:
            raise InputError(f"Moves on {self.board} are from 0 to {self.board.actions - 1}.")
        foods, before = np.empty(min(len(moves), self.board.cells) + 1, np.int64), self.score
        kernels.follow(self.games, np.array(moves, np.uint8), foods, until_food)
        return foods[: self.score - before + (self.ending != "won")].tolist()

    def restarted(self) -> Self:
        """The same game, with the same foods to come, before its first move."""
        return type(self)(world=self.world, seed=self.seed, number=self.number, purpose=self._purpose)

    def step(self, action: Action, *, food: Action | None = None) -> None:
        """Make a move: an action number, a direction vector or, in 2-D, a name like "up".

        If it eats, the next food is `food`, if given.
        """
        if self._snake["ending"]:
            raise InputError(f"The game is over ({self.ending}). Start a new one.")
        action, cell = self.action_number(action), kernels.DRAW
        if food is not None:
            cell, position = self._cell(food), self.games.at(0)
            target = position.board.neighbours[self.head_cell, position.effect(action)]
            if target == self.food_cell and (cell == target or position.is_body(cell)):
                raise InputError(f"The food can't appear at {self.board.coordinates(cell)}: the snake is there.")
        kernels.step(self.games, action, cell)

    def arrange(self, body: Sequence[Action], *, heading: Action | None = None, food: Action | None = None) -> Self:
        """Start over from a position: `body` head first, with the score and the steps at zero."""
        require_kind(body, Iterable, "A body is a list of cells")
        cells = np.array([self._cell(cell) for cell in body], np.int32)
        if not 0 < len(cells) < self.board.cells or len(np.unique(cells)) < len(cells):
            raise InputError("A body needs at least one cell, none of them twice, and must leave one free.")
        links = self.games.board.neighbours[cells[1:]] == cells[:-1, None]
        if not links.any(axis=1).all():
            raise InputError("Each cell of a body must be next to the one before it.")
        food_cell = kernels.DRAW if food is None else self._cell(food)
        if food_cell in cells:
            raise InputError("The food can't be on the body.")
        if heading is None:
            heading = links[0].argmax() if len(links) else self.board.dimensions
        kernels.arrange(self.games, cells, self.action_number(heading), food_cell)
        return self

    def copy(self, seed: int | None = None) -> Self:
        """The same position, for looking ahead. The copy draws its own future food, which a `seed` makes repeatable."""
        if seed is not None:
            require_range("The seed", seed, 0, MAX_SEED)
        twin = self.copy_of(self.games, 0)
        if seed is not None:
            twin.games.state.keys[0] = derive(seed, _SEEDED_COPIES)
            twin._snake["listed"] = NONE  # The order of the free cells tells how a position came about.
        return twin

    def blind_copy(self) -> Self:
        """A copy for a bot, which must not know the food to come. It has a seed of its own, and shares no tools."""
        twin = self.copy()
        twin._attach(twin.games, {}, is_copy=False)
        keys = twin.games.state.keys
        twin.seed = keys[0] = int.from_bytes(hashlib.sha256(keys.tobytes()).digest()[:6])
        twin.number = 0
        return twin

    def copy_of(self, games: Games, i: int) -> Self:
        """Game `i` of a batch in this game's world, as one more of this game's copies."""
        twin, state = object.__new__(type(self)), room_for_copy(games.state)
        self._copies += 1
        kernels.copy(state, games.state, i, self._copies, _new_clock())
        twin.world, twin.seed, twin.number, twin._purpose = self.world, self.seed, self.number, self._purpose
        twin._attach(Games(games.board, games.rules, games.starts, state), self._shared_tools, is_copy=True)
        return twin

    def observe(self, sense: str | Sense, *, relative: bool = False, flat: bool = True) -> np.ndarray:
        """The inputs of a sense, as an environment with the same options gives them."""
        found = sense if isinstance(sense, Sense) else find_sense(sense, relative)
        observe, sensor, memory, shapes = self.tool(found, lambda game: game._observer(found))
        out = np.empty(shapes[bool(flat) and not found.image], found.dtype)
        with found.blame:
            observe(self.games, sensor, memory, out.ravel())
        return out

    def _observer(self, sense: Sense) -> tuple[Any, ...]:
        fitted = sense.fit(self.board)
        memory, shapes = (
            np.zeros(fitted.memory, np.int64),
            [sense.shape(self.board, fitted, flat) for flat in (False, True)],
        )
        return (
            entry_point(kernels.observe, self.games, fitted.sensor, memory, np.empty(0, sense.dtype)),
            fitted.sensor,
            memory,
            shapes,
        )

    def action_number(self, action: Action) -> int:
        dimensions = self._coordinates.shape[1]
        if type(action) is int and 0 <= action < 2 * dimensions:
            return action
        if isinstance(action, str) and dimensions == 2 and action.lower() in MOVE_NAMES:
            return MOVE_NAMES.index(action.lower())
        with suppress(TypeError, ValueError):
            given = np.asarray(action)
            if given.ndim == 0 and given.dtype.kind in "iu" and 0 <= given < 2 * dimensions:
                return int(given)
            if given.shape == (dimensions,) and np.count_nonzero(given) == 1 and given.sum() in (1, -1):
                return int(np.flatnonzero(given)[0]) + (dimensions if given.sum() < 0 else 0)
        names = " Or up, down, left or right." * (dimensions == 2)
        raise InputError(
            f"{action!r:.80} is not a move on {self.board}. Give a whole number from 0 to {2 * dimensions - 1}, "
            f"or {dimensions} numbers of which one is 1 or -1 and the rest are 0.{names}"
        )

    def _cell(self, place: Action) -> int:
        try:
            coordinates = np.unravel_index(cast(int, place), self.board.shape) if np.ndim(place) == 0 else place
            cell = int(np.ravel_multi_index(tuple(coordinates), self.board.shape))  # type: ignore[arg-type]
        except (ValueError, TypeError):
            raise InputError(f"{place!r} is not a cell of {self.board}.") from None
        open_cells = self.games.board.open_cells
        if open_cells.take(open_cells.searchsorted(np.int32(cell)), mode="clip") != cell:
            raise InputError(f"{place!r} is an obstacle.")
        return cell

    def _repr_png_(self) -> bytes:
        from snakelab.render.notebook import game_png

        return game_png(self)

    def __repr__(self) -> str:
        return f"<Game on {self.world}: score {self.score} after {self.steps} steps, {self.ending or 'playing'}>"

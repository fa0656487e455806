"""One game, stepped from Python."""

import operator
import secrets
from collections.abc import Sequence
from typing import Any, Self, Unpack

import numpy as np

from snakelab.errors import InputError, require_range
from snakelab.game.board import Board
from snakelab.game.engine import Games, clear, grow, move, place_food
from snakelab.game.position import ENDING_NAMES, Ending
from snakelab.game.rules import Rules
from snakelab.game.streams import MAX_SEED, Purpose, branch, derive, series
from snakelab.game.world import BoardLike, PlayOptions, World
from snakelab.jit import fixed_kernel, kernel

Coordinates = tuple[int, ...]
Action = int | np.integer | Sequence[int] | np.ndarray

OBSTACLE, FOOD, EMPTY, HEAD = -2, -1, 0, 1
_COPIES = 1000  # the stream under a game's key from which its copies get theirs
_DRAW = -1
_OWN_ARRAYS = ("snakes", "rings", "slots", "free", "keys")


@fixed_kernel
def _begin(games: Games, key: int) -> None:
    games.begin(0, key)


@fixed_kernel
def _step(games: Games, action: int, food: int) -> None:
    game = games.at(0)
    if move(game, action):
        if food == _DRAW:
            place_food(game, games.keys[0])
        else:
            game.snake.food = food


@kernel
def _follow(games: Games, moves: np.ndarray, foods: np.ndarray) -> None:
    snake = games.at(0).snake
    first = snake.score
    foods[0] = snake.food
    for action in moves:
        if snake.ending != Ending.PLAYING.value:
            return
        games.tick(0, action)
        foods[snake.score - first] = snake.food


@fixed_kernel
def _survey(games: Games, offsets: np.ndarray) -> int:
    game, bits = games.at(0), 0
    for axis in range(len(offsets)):
        offsets[axis] = game.food_offset(axis)
    for action in range(2 * len(offsets)):
        bits |= game.is_fatal(action) << action
    return bits


@kernel
def _arrange(games: Games, body: np.ndarray, heading: int, food: int) -> None:
    game = games.at(0)
    clear(game, heading)
    for age in range(len(body) - 1, -1, -1):
        grow(game, body[age])
    if food == _DRAW:
        place_food(game, games.keys[0])
    else:
        game.snake.food = food


@fixed_kernel
def _key_of_copy(key: int, number: int) -> int:
    return branch(branch(key, _COPIES), number)


class Match:
    """A game that moves when `step` is called.

    It is game `number` of those that an evaluation with the same `seed` plays. Without a seed, one is drawn.
    Cells are given as coordinates, and may be passed as coordinates or as cell numbers.
    """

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
        self.world = world or World()
        if board is not None or options:
            self.world = self.world.but(board=board, **options)
        self.seed = secrets.randbelow(10**6) if seed is None else seed
        require_range("The seed", self.seed, 0, MAX_SEED)
        require_range("The game's number", number, 0, MAX_SEED - 1)
        self.number, self._purpose = number, purpose
        self._attach(self.world.games(1))
        _begin(self.state, derive(series(self.seed, purpose), number))

    @classmethod
    def showing(cls, world: World, games: Games, i: int) -> Self:
        """Game `i` of a batch, sharing its memory."""
        game = cls.__new__(cls)
        game.world, game.seed, game.number, game._purpose = world, 0, 0, Purpose.TRAINING
        game._attach(games._replace(**{name: getattr(games, name)[i : i + 1] for name in _OWN_ARRAYS}))
        return game

    def _attach(self, state: Games) -> None:
        self.state = state
        self._position = state.at(0)
        self._snake = state.snakes[0, 0]
        self._coordinates = state.board.coordinates
        self._copies = 0
        self.memories: dict[object, Any] = {}
        """What senses and agents keep about this game between moves."""

    def __getstate__(self) -> dict[str, Any]:
        """For deepcopy and pickle, which would cut the views loose from the arrays that they show."""
        return {name: value for name, value in vars(self).items() if name not in ("_position", "_snake", "memories")}

    def __setstate__(self, values: dict[str, Any]) -> None:
        self._attach(values["state"])
        vars(self).update(values)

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
    def body_cells(self) -> np.ndarray:
        """The body as cell numbers, head first."""
        return self._position.ring.take(self._snake["front"] - np.arange(self.length), mode="wrap")

    @property
    def body(self) -> list[Coordinates]:
        """Head first."""
        return list(map(tuple, self._coordinates[self.body_cells].tolist()))

    @property
    def cells(self) -> np.ndarray:
        """The N-D board: -2 obstacle, -1 food, 0 empty, 1 the head, then 2, 3, ... down to the tail."""
        cells = np.full(self.board.size, OBSTACLE, np.int32)
        cells[self.state.board.open_cells] = EMPTY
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
        _survey(self.state, offsets)
        return offsets.tolist()

    @property
    def fatal_bits(self) -> int:
        """Bit `a` is set if action `a` is fatal."""
        return _survey(self.state, np.empty(self.board.dimensions, np.int64))

    def is_fatal(self, action: Action) -> bool:
        return bool(self.fatal_bits >> self._action(action) & 1)

    def follow(self, moves: np.ndarray) -> list[int]:
        """Make many moves at once, as far as the game goes. Returns the present food and each that followed."""
        if moves.size and not 0 <= moves.min() <= moves.max() < self.board.actions:
            raise InputError(f"Moves on {self.board} are from 0 to {self.board.actions - 1}.")
        foods, before = np.empty(min(len(moves), self.board.cells) + 1, np.int64), self.score
        _follow(self.state, np.array(moves, np.uint8), foods)
        return foods[: self.score - before + (self.ending != "won")].tolist()

    def restarted(self) -> Self:
        """The same game, with the same foods to come, before its first move."""
        return type(self)(world=self.world, seed=self.seed, number=self.number, purpose=self._purpose)

    def step(self, action: Action, *, food: Action | None = None) -> None:
        """Make a move: an action number or a direction vector. If it eats, the next food is `food`, if given."""
        if self.over:
            raise InputError(f"The game is over ({self.ending}). Start a new one.")
        action, cell = self._action(action), _DRAW
        if food is not None:
            cell = self._cell(food)
            target = self.state.board.neighbours[self._snake["head"], self._position.effect(action)]
            if target == self._snake["food"] and (cell == target or self._position.is_body(cell)):
                raise InputError(f"The food can't appear at {self.board.coordinates(cell)}: the snake is there.")
        _step(self.state, action, cell)

    def arrange(self, body: Sequence[Action], *, heading: Action | None = None, food: Action | None = None) -> Self:
        """Start over from a position: `body` head first, with the score and the steps at zero."""
        cells = np.array([self._cell(cell) for cell in body], np.int32)
        if not 0 < len(cells) < self.board.cells or len(np.unique(cells)) < len(cells):
            raise InputError("A body needs at least one cell, none of them twice, and must leave one free.")
        links = self.state.board.neighbours[cells[1:]] == cells[:-1, None]
        if not links.any(axis=1).all():
            raise InputError("Each cell of a body must be next to the one before it.")
        food_cell = _DRAW if food is None else self._cell(food)
        if food_cell in cells:
            raise InputError("The food can't be on the body.")
        if heading is None:
            heading = links[0].argmax() if len(links) else self.board.dimensions
        _arrange(self.state, cells, self._action(heading), food_cell)
        return self

    def copy(self) -> Self:
        """The same position, for looking ahead. The copy draws its own future food."""
        twin, state = object.__new__(type(self)), self.state
        self._copies += 1
        vars(twin).update(vars(self))
        twin._attach(state._replace(**{name: getattr(state, name).copy() for name in _OWN_ARRAYS}))
        twin.state.keys[0] = _key_of_copy(state.keys[0], self._copies)
        return twin

    def _action(self, action: Action) -> int:
        dimensions = self._coordinates.shape[1]
        if type(action) is int and 0 <= action < 2 * dimensions:
            return action
        if np.ndim(action) == 0:
            if np.issubdtype(np.asarray(action).dtype, np.integer) and 0 <= action < 2 * dimensions:  # type: ignore[operator]
                return operator.index(action)  # type: ignore[arg-type]
        else:
            vector = np.asarray(action)
            if vector.shape == (dimensions,) and np.count_nonzero(vector) == 1 and vector.sum() in (1, -1):
                return int(np.flatnonzero(vector)[0]) + (dimensions if vector.sum() < 0 else 0)
        raise InputError(
            f"{action!r} is not a move on {self.board}. Give a whole number from 0 to {2 * dimensions - 1}, "
            f"or {dimensions} numbers of which one is 1 or -1 and the rest are 0."
        )

    def _cell(self, place: Action) -> int:
        try:
            coordinates = np.unravel_index(place, self.board.shape) if np.ndim(place) == 0 else place
            cell = int(np.ravel_multi_index(tuple(coordinates), self.board.shape))  # type: ignore[arg-type]
        except (ValueError, TypeError):
            raise InputError(f"{place!r} is not a cell of {self.board}.") from None
        open_cells = self.state.board.open_cells
        if open_cells.take(open_cells.searchsorted(np.int32(cell)), mode="clip") != cell:
            raise InputError(f"{place!r} is an obstacle.")
        return cell

    def __repr__(self) -> str:
        return f"<Game on {self.world}: score {self.score} after {self.steps} steps, {self.ending or 'playing'}>"

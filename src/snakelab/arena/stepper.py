"""A batch of games as Python steps it: actions in, observations out."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from snakelab.agents import Blind, Moves, Rewards
from snakelab.arena.batch import Batch, new_batch
from snakelab.errors import InputError, require_kind, require_range
from snakelab.game import MAX_SEED, Ending, Purpose, World, WorldOptions, series
from snakelab.jit import entry_point, inlined, kernel, scratch
from snakelab.play.game import Game
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Sense

REST, RESTART, SKIP = -1, -2, -3
"""In place of a choice: only observe the game as it is, begin the next, or leave both it and its observation alone."""

TERMINATES = np.array([ending in (Ending.WON, Ending.WALL, Ending.BODY) for ending in Ending])
TRUNCATES = np.array([ending in (Ending.STARVED, Ending.STEP_LIMIT) for ending in Ending])


@inlined
def step_game(batch: Batch, i: int, choice: int, masks: np.ndarray, observations: np.ndarray) -> float:
    """Carry out a choice in game `i`, write its row of the masks and the observations, and return the reward."""
    reward = 0.0
    if choice == RESTART:
        batch.restart(i)
    elif choice != REST:
        reward = batch.act(i, choice)
    # The mask is gathered first, since after each byte that is written the game would be read again.
    game, fatal = batch.at(i), 0
    for option in range(masks.shape[1]):
        fatal |= game.is_fatal(batch.options[game.snake.heading, option]) << option
    for option in range(masks.shape[1]):
        masks[i, option] = not fatal >> option & 1
    batch.sense(i, observations[i])
    return reward


@kernel
def _step(batch: Batch, choices: np.ndarray, rewards: np.ndarray, masks: np.ndarray, observations: np.ndarray) -> None:
    for i in range(len(choices)):
        if choices[i] != SKIP:
            rewards[i] = step_game(batch, i, choices[i], masks, observations)


class EnvOptions(WorldOptions, total=False):
    sense: str  # "window" by default
    relative: bool  # the moves are left, ahead and right, and a window turns with the snake
    rewards: Rewards | Mapping[str, float] | None
    flat: bool  # False keeps an observation's own shape, such as planes × rows × columns


class Stepper:
    """Its arrays always describe the present games, and change in place."""

    def __init__(self, count: int, step_limit: int = 0, /, **options: Unpack[EnvOptions]) -> None:
        rest: dict[str, Any] = dict(options)
        sense, moves = rest.pop("sense", "window"), Moves.parse({"relative": rest.pop("relative", False)})
        rewards, flat = (
            Rewards.parse({} if (given := rest.pop("rewards", None)) is None else given, prefix="rewards"),
            rest.pop("flat", True),
        )
        self.world = World().but(**rest).within(step_limit)
        self.batch = batch = new_batch(self.world, count, sense, moves, rewards)
        self._sense = sense, moves.relative
        fitted = self.sense.fit(self.world.board)
        self.dtype, flat = self.sense.dtype, flat and not self.sense.image
        self.bounds, self.shape = fitted.bounds, self.sense.shape(self.world.board, fitted, flat)
        self.count, self.actions, self.width = count, batch.options.shape[1], int(np.prod(self.shape))

        self.choices = scratch(count, np.int64)
        self.rewards = scratch(count, np.float64)
        self.masks = scratch((count, self.actions), np.bool_)
        batch.series[:] = np.random.default_rng().integers(MAX_SEED, size=count)
        self.generator: np.random.Generator | None = None  # its environment's, at the last reset
        self._attach()

    def _attach(self) -> None:
        self.endings, self.scores, self.steps = map(self.batch.games.state.column, ("ending", "score", "steps"))
        self.byte_masks = self.masks.view(np.int8)
        self.first_mask = self.byte_masks[0]
        self._arguments = self.batch, self.choices, self.rewards, self.masks
        self._step = entry_point(_step, *self._arguments, np.empty((0, self.width), self.dtype))

    def __getstate__(self) -> dict[str, Any]:
        """For deepcopy and pickle. Views would be cut loose, and a user's sense has an address in this process."""
        own = {name: value for name, value in vars(self).items() if name not in ("_step", "_arguments")}
        return own | {"batch": self.batch._replace(sensor=Blind())}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        self.batch = self.batch._replace(sensor=self.sense.fit(self.world.board).sensor)
        self._attach()

    @property
    def sense(self) -> Sense:
        return find_sense(*self._sense)

    def seed(self, seeds: int | Sequence[int | None] | None, which: np.ndarray | None = None) -> None:
        """One number seeds game i with that number plus i. None, or False in `which`, leaves a game's series alone."""
        if seeds is None:
            return
        each = range(int(seeds), int(seeds) + self.count) if isinstance(seeds, int | np.integer) else seeds
        require_kind(each, Sequence | np.ndarray, "A seed is a whole number, or a list of one for each game")
        if len(each) != self.count:
            raise InputError(f"There are {self.count} games, and {len(each)} seeds.")
        for i, seed in enumerate(each):
            if seed is not None and (which is None or which[i]):
                require_range("The seed", seed, 0, MAX_SEED)
                self.batch.series[i], self.batch.numbers[i] = series(seed, Purpose.TRAINING), 0

    def step(self, into: np.ndarray | None = None) -> np.ndarray:
        """Carry out `choices`, and return every game's observation: in a new array, or in one that it gave before."""
        observations = np.empty((self.count, self.width), self.dtype) if into is None else into.reshape(self.count, -1)
        try:
            self._step(*self._arguments, observations)
        except Exception:
            with self.sense.blame:  # Entering it for every step would slow a single environment by a tenth.
                raise
        return observations.reshape(self.count, *self.shape) if len(self.shape) > 1 else observations

    def restart(self, which: np.ndarray | None = None, into: np.ndarray | None = None) -> np.ndarray:
        """Begin new games: all of them, or those of a mask."""
        self.choices[:] = RESTART if which is None else np.where(which, RESTART, REST)
        return self.step(into)

    def replace_ended(self, observations: np.ndarray) -> None:
        """Begin a new game for each that is over, and write it over that row of the latest observations."""
        self.choices[:] = np.where(self.endings, RESTART, SKIP)
        self.step(observations)

    @cached_property
    def _original(self) -> Game:
        """It numbers the copies, so that each draws its own food."""
        return Game(world=self.world, seed=0, purpose=Purpose.TRAINING)

    def game(self, i: int) -> Game:
        """A copy of game `i`, to look at or to look ahead in."""
        if not self.batch.games.state.column("length")[i]:
            raise InputError("No game has begun. Call reset().")
        return self._original.copy_of(self.batch.games, i)

"""Telling whether a user's sense still means what it did, by what it returns in some fixed positions.

Agent files hold the result, so nothing here may change: not the positions, nor how their inputs are summed up.
"""

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from pydantic import Field

from snakelab.errors import InputError
from snakelab.game import Board, World, derive
from snakelab.play.game import Game
from snakelab.senses.catalogue import all_senses
from snakelab.senses.sense import Sense
from snakelab.settings import Settings
from snakelab.usercode import UsersFunction, definitions, unknown_function

_POSITIONS, _MOVES_BETWEEN = 48, 23
_SEED = 20_270_101
_TOLERANCE = 1e-4  # Another processor may round a sine differently.


class Fingerprint(Settings):
    board: Board  # the agent's, without obstacles
    inputs: int
    sums: tuple[float, ...] = Field(min_length=_POSITIONS, max_length=_POSITIONS)  # one for each position

    def matches(self, other: "Fingerprint") -> bool:
        same_kind = (self.board, self.inputs) == (other.board, other.inputs)
        return same_kind and np.allclose(self.sums, other.sums, rtol=0, atol=_TOLERANCE)


def fixed_positions(board: Board) -> Iterator[Game]:
    """From games of a snake that avoids fatal moves and, two times in three, heads for the food."""
    world, games = World(board), itertools.count()
    game, draws = Game(world=world, seed=_SEED, number=next(games)), itertools.count()
    for _ in range(_POSITIONS):
        for _ in range(_MOVES_BETWEEN):
            offsets, fatal, chance = game.food_offsets, game.fatal_bits, derive(_SEED, next(draws))
            safe = [action for action in range(board.actions) if not fatal >> action & 1] or [0]
            gains = [*offsets, *(-offset for offset in offsets)]
            choices = (chance % 3 and [action for action in safe if gains[action] > 0]) or safe
            game.step(choices[chance // 3 % len(choices)])
            if game.over:
                game = Game(world=world, seed=_SEED, number=next(games))
        yield game


def _measure(sense: Sense, board: Board) -> Fingerprint:
    """Each input is squashed, so that a large one can't hide a small one, and weighted, so that their order counts."""
    rows = (np.arcsinh(game.observe(sense).astype(float)) for game in fixed_positions(board))
    sums = [(len(row), round(float(row @ np.sin(np.arange(1, len(row) + 1) ** 2)), 6)) for row in rows]
    return Fingerprint(board=board, inputs=sums[0][0], sums=[total for _, total in sums])


@lru_cache(maxsize=64)
def fingerprint_of(sense: Sense, board: Board) -> Fingerprint:
    first, second = (_measure(sense, Board(shape=board.shape, wrap=board.wrap)) for _ in range(2))
    if not first.matches(second):
        raise InputError(f"The sense '{sense.name}' gives other numbers each time. A sense must not be random.")
    return first


@lru_cache(maxsize=64)
def _fits(users: UsersFunction, fingerprint: Fingerprint) -> bool:
    return fingerprint.matches(fingerprint_of(users.built, fingerprint.board))


def sense_with(name: str, fingerprint: Fingerprint, advice: str) -> Sense:
    """Of the loaded senses of this name, the one that returns what it did when the fingerprint was taken."""
    faults = []
    for users in definitions("sense", name):
        try:
            if _fits(users, fingerprint):
                return users.built
        except InputError as error:  # It may be another file's, which can't see this board.
            faults.append(error)
    if faults:
        raise faults[0]
    if not definitions("sense", name):
        raise unknown_function("sense", name, all_senses())
    raise changed_sense(name, advice)


def changed_sense(name: str, advice: str) -> InputError:
    return InputError(f"The sense '{name}' has changed since it was trained with: it returns other numbers. {advice}")

"""The replay buffer, and drawing minibatches from it in compiled code."""

from typing import NamedTuple

import numpy as np

from snakelab.game import Ending, draw
from snakelab.jit import inlined, kernel, scratch


class Replay(NamedTuple):
    """A ring for each game that is played side by side: its move number n is at [game, n % slots].

    The position after a move is in the next slot. So the slot after the newest move holds a position and no move.
    """

    observations: np.ndarray  # [game, slot, input]
    allowed: np.ndarray  # [game, slot, choice]
    choices: np.ndarray
    rewards: np.ndarray
    endings: np.ndarray


class Samples(NamedTuple):
    """A row for each replayed move. Its target is `rewards` + `discounts` × the best score in the later position."""

    observations: np.ndarray
    choices: np.ndarray
    rewards: np.ndarray  # discounted, from this move up to the later position
    discounts: np.ndarray  # 0 if the game ended on the way
    later_observations: np.ndarray
    later_allowed: np.ndarray
    weights: np.ndarray  # 0 for a move that was cut off by a step limit, since nobody knows what would have followed


def new_replay(games: int, slots: int, inputs: int, choices: int) -> Replay:
    return Replay(
        observations=scratch((games, slots, inputs), np.float32),
        allowed=scratch((games, slots, choices), np.uint8),
        choices=scratch((games, slots), np.uint8),
        rewards=scratch((games, slots), np.float32),
        endings=scratch((games, slots), np.uint8),
    )


def new_samples(rows: int, inputs: int, choices: int) -> Samples:
    observations, later_observations = (scratch((rows, inputs), np.float32) for _ in range(2))
    rewards, discounts, weights = (scratch(rows, np.float32) for _ in range(3))
    chosen, later_allowed = scratch(rows, np.int32), scratch((rows, choices), np.uint8)
    return Samples(observations, chosen, rewards, discounts, later_observations, later_allowed, weights)


@inlined
def copy_row(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(len(target)):
        target[index] = source[index]


@kernel
def sample(
    replay: Replay, made: int, n_step: int, discount: float, key: int, samples: Samples, share: tuple[int, int]
) -> None:
    """Fill the rows from `share[0]` up to `share[1]` with uniform draws. Each game has `made` moves so far."""
    games, slots = replay.choices.shape
    for row in range(share[0], share[1]):
        game, moves_since = draw(key, 2 * row, games), 1 + draw(key, 2 * row + 1, min(made, slots - 1))
        first = slot = (made - moves_since) % slots
        rewards, weight = 0.0, 1.0
        for _ in range(min(n_step, moves_since)):
            ending = replay.endings[game, slot]
            if ending == Ending.STEP_LIMIT.value:  # The snake can't see it coming, so it must not look like dying.
                break
            rewards += weight * replay.rewards[game, slot]
            if ending != Ending.PLAYING.value:
                weight = 0.0
                break
            weight *= discount
            slot = slot + 1 if slot + 1 < slots else 0
        copy_row(replay.observations[game, first], samples.observations[row])
        copy_row(replay.observations[game, slot], samples.later_observations[row])
        copy_row(replay.allowed[game, slot], samples.later_allowed[row])
        samples.choices[row] = replay.choices[game, first]
        samples.rewards[row], samples.discounts[row] = rewards, weight
        samples.weights[row] = replay.endings[game, first] != Ending.STEP_LIMIT.value

"""Random numbers without state: each is a hash of a key and a counter (SplitMix64's mixer).

Every game has its own key, so no result depends on which thread played it, or in what order.
"""

from enum import IntEnum

import numpy as np

from snakelab.jit import inlined

MAX_SEED = 2**63 - 1


class Purpose(IntEnum):
    """What a game is for. One seed gives different games for each."""

    EVALUATION = 0
    TRAINING = 1
    VALIDATION = 2


@inlined
def branch(key: int, counter: int) -> int:
    """The key of stream number `counter` under `key`."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@inlined
def draw(key: int, counter: int, count: int) -> int:
    """A uniform number below `count`."""
    return branch(key, counter) % count


@inlined
def uniform(key: int, counter: int) -> float:
    """From 0 up to 1."""
    return (branch(key, counter) >> 10) / 2.0**53


def derive(key: int, *counters: int) -> int:
    """`branch`, repeated, for Python callers."""
    with np.errstate(over="ignore"):
        for counter in counters:
            key = branch(key, counter)
    return key


def series(seed: int, purpose: Purpose) -> int:
    """The key under which game number n has the key `branch(key, n)`."""
    return derive(seed, 0, purpose)

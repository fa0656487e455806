"""Playing with the current policy, in compiled code, and working out each move's advantage."""

import math
from typing import NamedTuple

import numpy as np

from snakelab.agents.player import Judge
from snakelab.envs.batch import Batch
from snakelab.game.position import Ending
from snakelab.game.streams import uniform
from snakelab.jit import inlined, kernel, scratch
from snakelab.training.ppo.retries import Retries

FORBIDDEN = -1e9
"""Added to the logit of a move that is masked."""


class Rollout(NamedTuple):
    """A row for each move: game after game, `horizon` moves each."""

    observations: np.ndarray
    penalties: np.ndarray  # [row, choice] 0 or FORBIDDEN
    choices: np.ndarray
    log_chances: np.ndarray
    values: np.ndarray
    advantages: np.ndarray


class Trail(NamedTuple):
    """What came of each move, in the same rows."""

    rewards: np.ndarray
    endings: np.ndarray
    scores: np.ndarray
    returns: np.ndarray  # of the game so far


class Method(NamedTuple):
    horizon: int
    discount: float
    gae_lambda: float
    value_scale: float
    skips_reversal: bool
    skips_fatal: bool


def new_rollout(rows: int, inputs: int, choices: int) -> tuple[Rollout, Trail]:
    log_chances, values, advantages, rewards, returns = (scratch(rows, np.float32) for _ in range(5))
    chosen, endings, scores = (scratch(rows, np.int32) for _ in range(3))
    observations, penalties = scratch((rows, inputs), np.float32), scratch((rows, choices), np.float32)
    return Rollout(observations, penalties, chosen, log_chances, values, advantages), Trail(
        rewards, endings, scores, returns
    )


@kernel
def collect(
    batch: Batch,
    retries: Retries,
    network: Judge,
    values: np.ndarray,
    genes: np.ndarray,
    method: Method,
    rollout: Rollout,
    trail: Trail,
    share: tuple[int, int],
) -> None:
    """Play the games from `share[0]` up to `share[1]`. The network gives logits, and then the value."""
    network.adopt(genes)
    choices = rollout.penalties.shape[1]
    for i in range(share[0], share[1]):
        game, first = batch.at(i), i * method.horizon
        snake, end = game.snake, first + method.horizon
        value = 0.0
        for row in range(first, end + 1):
            retries.ready(batch, i)
            batch.sense(i, values)
            outputs = network.judge(game, values, 0)
            value = values[outputs + choices] * method.value_scale
            if row == end:
                break
            for index in range(rollout.observations.shape[1]):
                rollout.observations[row, index] = values[index]
            _mask(batch, i, method, rollout.penalties[row])
            _sample(values[outputs:], uniform(snake.luck, snake.steps), rollout, row)
            rollout.values[row] = value
            trail.rewards[row] = batch.act(i, rollout.choices[row])
            trail.endings[row], trail.scores[row], trail.returns[row] = snake.ending, snake.score, batch.returns[i]
        _advantages(method, rollout, trail, first, value)


@inlined
def _mask(batch: Batch, i: int, method: Method, penalties: np.ndarray) -> None:
    """A trapped snake may make any move."""
    game, allowed = batch.at(i), 0
    for choice in range(len(penalties)):
        reverses = method.skips_reversal and game.is_reversal(batch.options[game.snake.heading, choice])
        skipped = reverses or (method.skips_fatal and not batch.is_safe(i, choice))
        penalties[choice] = FORBIDDEN if skipped else 0
        allowed += not skipped
    if allowed == 0:
        for choice in range(len(penalties)):
            penalties[choice] = 0


@inlined
def _sample(logits: np.ndarray, chance: float, rollout: Rollout, row: int) -> None:
    """Draw from the softmax of the masked logits, which are used up."""
    choices, top, total = rollout.penalties.shape[1], np.float32(-np.inf), 0.0
    for choice in range(choices):
        logits[choice] += rollout.penalties[row, choice]
        top = max(top, logits[choice])
    for choice in range(choices):
        logits[choice] = math.exp(logits[choice] - top)
        total += logits[choice]
    chosen, passed = 0, float(logits[0])
    while chosen < choices - 1 and passed <= chance * total:
        chosen += 1
        passed += logits[chosen]
    rollout.choices[row] = chosen
    rollout.log_chances[row] = math.log(logits[chosen] / total)


@inlined
def _advantages(method: Method, rollout: Rollout, trail: Trail, first: int, following: float) -> None:
    """Generalised advantage estimation (Schulman et al., 2016), backwards from the value after the last move."""
    advantage = 0.0
    for row in range(first + method.horizon - 1, first - 1, -1):
        if trail.endings[row] != Ending.PLAYING.value:
            # The snake can't see a step limit coming, so being cut off by one must not look like dying.
            following = rollout.values[row] if trail.endings[row] == Ending.STEP_LIMIT.value else 0.0
            advantage = 0.0
        surprise = trail.rewards[row] + method.discount * following - rollout.values[row]
        advantage = surprise + method.discount * method.gae_lambda * advantage
        rollout.advantages[row] = advantage
        following = rollout.values[row]

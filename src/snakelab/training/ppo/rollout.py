"""Playing with the current policy, in compiled code, and working out each move's advantage."""

import math
from typing import NamedTuple

import numpy as np

from snakelab.agents import Parameters, Player
from snakelab.arena.batch import Batch
from snakelab.game import Ending, Position, uniform
from snakelab.jit import inlined, kernel, scratch
from snakelab.training.ppo.retries import Retries

FORBIDDEN = -1e9
"""Added to the logit of a move that is masked."""


class Rollout(NamedTuple):
    """A row for each move: game after game, `horizon` moves each."""

    observations: np.ndarray
    penalties: np.ndarray  # [row, choice] 0 or FORBIDDEN
    choices: np.ndarray
    logprobs: np.ndarray
    values: np.ndarray
    advantages: np.ndarray


class Transitions(NamedTuple):
    """What came of each move, in the same rows."""

    rewards: np.ndarray
    endings: np.ndarray
    scores: np.ndarray
    returns: np.ndarray  # of the game so far


class RolloutSettings(NamedTuple):
    horizon: int
    discount: float
    gae_lambda: float
    value_scale: float


def new_rollout(rows: int, inputs: int, choices: int) -> tuple[Rollout, Transitions]:
    logprobs, values, advantages, rewards, returns = (scratch(rows, np.float32) for _ in range(5))
    chosen, endings, scores = (scratch(rows, np.int32) for _ in range(3))
    observations, penalties = scratch((rows, inputs), np.float32), scratch((rows, choices), np.float32)
    return Rollout(observations, penalties, chosen, logprobs, values, advantages), Transitions(
        rewards, endings, scores, returns
    )


@kernel
def collect(
    batch: Batch,
    retries: Retries,
    player: Player,
    parameters: Parameters,
    genes: np.ndarray,
    method: RolloutSettings,
    rollout: Rollout,
    transitions: Transitions,
    share: tuple[int, int],
) -> None:
    """Play the games from `share[0]` up to `share[1]`. The network gives logits, and then the value."""
    parameters.load(genes)
    inputs, outputs, choices = player.inputs, player.outputs, rollout.penalties.shape[1]
    for i in range(share[0], share[1]):
        game, first = batch.at(i), i * method.horizon
        snake, end = game.snake, first + method.horizon
        value = 0.0
        for row in range(first, end + 1):
            retries.ready(batch, i)
            batch.sense(i, inputs)
            player.scorer.score_moves(game, inputs, outputs)
            value = outputs[choices] * method.value_scale
            if row == end:
                break
            for index in range(rollout.observations.shape[1]):
                rollout.observations[row, index] = inputs[index]
            _mask(player, game, rollout.penalties[row])
            _sample(outputs, uniform(snake.agent_key, snake.steps), rollout, row)
            rollout.values[row] = value
            transitions.rewards[row] = batch.act(i, rollout.choices[row])
            transitions.endings[row], transitions.scores[row], transitions.returns[row] = (
                snake.ending,
                snake.score,
                batch.returns[i],
            )
        _advantages(method, rollout, transitions, first, value)


@inlined
def _mask(player: Player, game: Position, penalties: np.ndarray) -> None:
    """A trapped snake may make any move."""
    allowed = 0
    for choice in range(len(penalties)):
        skipped = player.skips(game, player.options[game.snake.heading, choice])
        penalties[choice] = FORBIDDEN if skipped else 0
        allowed += not skipped
    if allowed == 0:
        for choice in range(len(penalties)):
            penalties[choice] = 0


@inlined
def _sample(logits: np.ndarray, draw: float, rollout: Rollout, row: int) -> None:
    """Draw from the softmax of the masked logits, which are overwritten. `draw` is uniform in [0, 1)."""
    choices, top, total = rollout.penalties.shape[1], np.float32(-np.inf), 0.0
    for choice in range(choices):
        logits[choice] += rollout.penalties[row, choice]
        top = max(top, logits[choice])
    for choice in range(choices):
        logits[choice] = math.exp(logits[choice] - top)
        total += logits[choice]
    chosen, passed = 0, float(logits[0])
    while chosen < choices - 1 and passed <= draw * total:
        chosen += 1
        passed += logits[chosen]
    rollout.choices[row] = chosen
    rollout.logprobs[row] = math.log(logits[chosen] / total)


@inlined
def _advantages(
    method: RolloutSettings, rollout: Rollout, transitions: Transitions, first: int, next_value: float
) -> None:
    """Generalised advantage estimation (Schulman et al., 2016), backwards from the value after the last move."""
    advantage = 0.0
    for row in range(first + method.horizon - 1, first - 1, -1):
        if transitions.endings[row] != Ending.PLAYING.value:
            # The snake can't see a step limit coming, so being cut off by one must not look like dying.
            next_value = rollout.values[row] if transitions.endings[row] == Ending.STEP_LIMIT.value else 0.0
            advantage = 0.0
        delta = transitions.rewards[row] + method.discount * next_value - rollout.values[row]
        advantage = delta + method.discount * method.gae_lambda * advantage
        rollout.advantages[row] = advantage
        next_value = rollout.values[row]

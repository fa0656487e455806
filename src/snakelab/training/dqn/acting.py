"""Playing with the current network, in compiled code, into the replay buffer."""

import math
from typing import NamedTuple

import numpy as np

from snakelab.agents import Parameters, Player
from snakelab.arena.batch import Batch
from snakelab.game import Ending, Position, uniform
from snakelab.jit import inlined, kernel
from snakelab.training.dqn.replay import Replay, copy_row


class Turn(NamedTuple):
    made: int  # moves of each game before this turn
    epsilon: float
    temperature: float
    results: np.ndarray  # [game, move of this turn] the game's score, ending and return after it


@kernel
def play(
    batch: Batch,
    player: Player,
    parameters: Parameters,
    genes: np.ndarray,
    turn: Turn,
    replay: Replay,
    share: tuple[int, int],
) -> None:
    """Play the games from `share[0]` up to `share[1]`."""
    parameters.load(genes)
    horizon, slots = turn.results.shape[1], replay.choices.shape[1]
    for i in range(share[0], share[1]):
        game = batch.at(i)
        snake = game.snake
        for move in range(horizon + 1):
            slot = (turn.made + move) % slots
            if snake.ending != Ending.PLAYING.value or snake.length == 0:
                batch.restart(i)
            batch.sense(i, player.inputs)
            copy_row(player.inputs, replay.observations[i, slot])
            allowed = replay.allowed[i, slot]
            _allow(player, game, allowed)
            if move == horizon:
                break
            player.scorer.score_moves(game, player.inputs, player.outputs)
            choice = _best(player.outputs, allowed)
            if uniform(snake.agent_key, 2 * snake.steps) < turn.epsilon:
                chance = uniform(snake.agent_key, 2 * snake.steps + 1)
                choice = _explore(player.outputs, allowed, choice, turn.temperature, chance)
            replay.choices[i, slot] = choice
            replay.rewards[i, slot] = batch.act(i, choice)
            replay.endings[i, slot] = snake.ending
            result = turn.results[i, move]
            result[0], result[1], result[2] = snake.score, snake.ending, batch.returns[i]


@inlined
def _allow(player: Player, game: Position, allowed: np.ndarray) -> None:
    """A trapped snake may make any move."""
    count = 0
    for choice in range(len(allowed)):
        allowed[choice] = not player.skips(game, player.options[game.snake.heading, choice])
        count += allowed[choice]
    if count == 0:
        for choice in range(len(allowed)):
            allowed[choice] = True


@inlined
def _best(scores: np.ndarray, allowed: np.ndarray) -> int:
    best = 0
    for choice in range(1, len(allowed)):
        if allowed[choice] and (not allowed[best] or scores[choice] > scores[best]):
            best = choice
    return best


@inlined
def _explore(scores: np.ndarray, allowed: np.ndarray, best: int, temperature: float, chance: float) -> int:
    """Draw from the softmax of the scores, which are overwritten (Max-Boltzmann exploration: Wiering, 1999).

    A uniform draw would keep making moves that are known to be fatal, and the snake would never practise being long.
    """
    top, total = scores[best], 0.0
    for choice in range(len(allowed)):
        scores[choice] = math.exp((scores[choice] - top) / temperature) if allowed[choice] else 0.0
        total += scores[choice]
    passed = 0.0
    for choice in range(len(allowed)):
        passed += scores[choice]
        if passed > chance * total:
            return choice
    return best

"""The game that a bot is handed: a blind copy, kept in step with the real one."""

import numpy as np

from snakelab.errors import InputError
from snakelab.game import NONE, SAME_FOOD, Ending, Games, State, move
from snakelab.jit import fixed_kernel
from snakelab.play.game import Game

_MOVED, _OVER = -1, 64
_REAL_CLOCK, _SHOWN_CLOCK, _STEPS, _OWN_STREAM = range(4)


@fixed_kernel
def _keep_up(games: Games, copy: State, seen: np.ndarray, action: int) -> int:
    """Make any move in the real game, and bring the copy up to date. `seen` tells when they were last alike.

    Returns the heading, plus _OVER if the game is over; or _MOVED if someone else has changed the copy.
    """
    real, shown = games.at(0).snake, Games(games.board, games.rules, games.starts, copy).at(0)
    if seen[_REAL_CLOCK] != NONE and (shown.snake.clock != seen[_SHOWN_CLOCK] or shown.snake.steps != seen[_STEPS]):
        return _MOVED
    if action != NONE:
        games.tick(0, action)
    if real.steps == seen[_STEPS] + 1 and 0 <= real.clock - seen[_REAL_CLOCK] <= 1:
        move(shown, real.heading)
        shown.snake.food = real.food
    elif real.clock != seen[_REAL_CLOCK]:
        key, own = copy.keys[0], shown.snake.agent_key
        copy.copy_from(0, games.state, 0, SAME_FOOD)
        copy.keys[0] = key
        if seen[_OWN_STREAM] == 1:
            shown.snake.agent_key = own
    seen[_REAL_CLOCK], seen[_SHOWN_CLOCK], seen[_STEPS] = real.clock, shown.snake.clock, real.steps
    return real.heading + _OVER * (real.ending != Ending.PLAYING.value)


class Shadow:
    def __init__(self, real: Game, own_stream: bool = False) -> None:
        """The key of an agent's random numbers is related to the food's, so with `own_stream` that is hidden too."""
        self.game = real.blind_copy()
        self._state, self._seen = self.game.games.state, np.array([NONE, NONE, NONE, own_stream])
        if own_stream:
            self._state.snake(0)["agent_key"] = self.game.seed

    def keep_up(self, real: Game, action: int = NONE) -> tuple[bool, int]:
        """After making `action` in the real game, if there is one. Returns whether that is over, and its heading."""
        result = _keep_up(real.games, self._state, self._seen, action)
        if result == _MOVED:
            raise InputError("The function moved the game itself. To look ahead, move a game.copy().")
        return result >= _OVER, result % _OVER

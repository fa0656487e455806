"""Going back through a game that is known by its seed and its moves."""

import numpy as np

from snakelab.game import NONE, NOWHERE, Ending, Future, Games, Search, new_search
from snakelab.jit import kernel
from snakelab.play.game import Game


@kernel
def _last_escape(games: Games, moves: np.ndarray, search: Search, unplanned: np.ndarray) -> int:
    game, last = games.at(0), NONE
    snake = game.snake
    for action in moves:
        future = Future(game, unplanned, 0, snake.length, snake.heading, NONE)
        if snake.length == 1 or search.run(game.board.neighbours, snake.head, future, None) != NOWHERE:
            last = snake.steps
        games.tick(0, action)
        if snake.ending != Ending.PLAYING.value:
            break
    return last


def last_escape(game: Game, moves: np.ndarray) -> int:
    """The last step, before the last of `moves`, at which the snake could still reach its tail's trail; or 0."""
    search, unplanned = new_search(game.board.size), np.zeros(game.board.size, np.int64)
    end, stretch = len(moves), 16
    while end > 0:
        start, earlier = max(end - stretch, 0), game.restarted()
        earlier.follow(moves[:start])
        if (step := _last_escape(earlier.games, moves[start:end], search, unplanned)) != NONE:
            return step
        end, stretch = start, 2 * stretch
    return 0

"""Every start of a world with every first food, put to the solver's opening."""

from snakelab.agents.solving.promise import new_promise
from snakelab.game import clear, grow
from snakelab.jit import kernel


@kernel
def _count(games, promise):
    game, failed, tried = games.at(0), 0, 0
    for heading, first, count in games.starts.headings:
        for cell in games.starts.tails[first : first + count]:
            clear(game, heading)
            for _ in range(games.rules.start_length):
                grow(game, cell)
                cell = game.board.neighbours[cell, heading]
            for food in game.board.open_cells:
                if not game.is_body(food):
                    game.snake.food = food
                    promise.open(game)
                    failed, tried = failed + 1 - promise.standing[0].proven, tried + 1
    return failed, tried


def failed_openings(world):
    """From how many it finds no way onto a cycle, and how many there are."""
    return _count(world.games(1), new_promise(world.board))

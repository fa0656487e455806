from pathlib import Path
from typing import Annotated

from typer import Argument

from snakelab.cli import options as o
from snakelab.cli.output import say
from snakelab.errors import InputError

STARTER = '''"""A Snake bot. snakelab calls `move` before each step, and the snake goes where it says."""

# game.head and game.food are cells, like (row, column), and game.body lists the snake's cells from its head.
# game.is_fatal(action) tells whether a move would end the game.
# game.copy() gives a game that you can try moves on, with .step(action).


def move(game):
    """Return an action's number or, on a flat board, "up", "down", "left" or "right"."""
    safe = [action for action in range(game.board.actions) if not game.is_fatal(action)]
    if not safe:
        return game.heading

    def distance_to_food(action):
        cell = game.neighbour(game.head, action) or game.head
        return sum(abs(a - b) for a, b in zip(cell, game.food))

    game.mark([game.food])  # The lab's Look inside draws the cells that you mark.
    # It heads for the food, and sooner or later shuts itself in. Can you keep a way out?
    return min(safe, key=distance_to_food)
'''


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="The bot's file.")] = Path("bot.py"), force: o.Force = False
) -> None:
    """Write a starter bot that already eats."""
    from snakelab.files import output_path, quoted, write_bytes

    if file.suffix != ".py":
        raise InputError(f"A bot's name must end in .py, which {file} doesn't.")
    write_bytes(output_path(file, force), STARTER.encode())
    say(f"Wrote {file}\n")
    say(f"Watch it: snakelab watch {quoted(file)}")
    say(f"Judge it: snakelab eval {quoted(file)}")
    say(f"Rank it:  snakelab compare {quoted(file)} greedy perfect")

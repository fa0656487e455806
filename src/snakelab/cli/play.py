import sys
from typing import Annotated

from typer import Option

from snakelab.cli import options as o
from snakelab.cli.output import results
from snakelab.errors import InputError, require_range


def command(
    *,
    speed: Annotated[float, Option(metavar="N", help="Moves a second. At 0 the snake moves only on a key.")] = 7,
    seed: Annotated[int | None, Option(metavar="N", help="As in eval; a new one each time by default.")] = None,
    world: o.World,
    code: o.Code = None,
) -> None:
    """Play in the terminal."""
    from snakelab.cli.arcade import Arcade
    from snakelab.play.game import Game

    require_range("The speed", speed, 0.0, 100)
    game = Game(seed=seed, **world)
    if not (sys.stdin.isatty() and results.is_terminal):
        raise InputError("Playing needs a terminal, for the keys and the screen.")
    arcade = Arcade(game, speed)
    arcade.run(results)
    results.print(f"Best score: {arcade.best}")

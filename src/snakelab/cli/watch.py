import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import results, say
from snakelab.errors import InputError, require_range

if TYPE_CHECKING:
    from snakelab.play.game import Game

_FRAME_SECONDS = 1 / 30


def command(
    *,
    source: Annotated[str, Argument(metavar="AGENT|FILE", help="An agent, or a file of recorded games.")],
    gif: Annotated[Path | None, Option(metavar="FILE", help="Write a GIF instead.")] = None,
    game: Annotated[int, Option(metavar="N", help="Which game of the file or of the seed, from 0.")] = 0,
    seed: Annotated[int | None, Option(metavar="N", help="As in eval; a new one each time by default.")] = None,
    speed: Annotated[float, Option(metavar="N", help="Moves a second.")] = 25,
    sense: o.Sense = None,
    world: o.World,
    code: o.Code = None,
) -> None:
    """Watch a game in the terminal, or make a GIF of it."""
    from snakelab.api.evaluation import record_game
    from snakelab.api.loading import load
    from snakelab.files import write_bytes
    from snakelab.play.game import Game
    from snakelab.play.record import is_recording, read_record
    from snakelab.render.picture import gif_of

    require_range("The speed", speed, 0.1, 1_000_000)
    if gif and gif.suffix.lower() != ".gif":
        raise InputError(f"A GIF's name must end in .gif, which {gif} doesn't.")
    if is_recording(source):
        if any(value not in (None, {}) for value in (seed, sense, *world.values())):
            raise InputError("A recorded game has its own board, rules and seed, which can't be changed.")
        record = read_record(source, game)
        title, positions = f"{source}, game {game}", record.replay()
    else:
        agent = load(source, sense=sense)
        start = Game(seed=seed, number=game, world=agent.world, **world)
        title = f"{agent.name} (assist: {agent.assist}) on {start.world}, seed {start.seed}"
        if caveat := agent.caveat(start.world):
            say(caveat)
        if gif:
            record = record_game(agent, start.world, start.seed, game)
        else:
            start.world.require_an_end()
            positions = agent.play(start)
    if gif:
        write_bytes(gif, gif_of(record, speed))
        say(f"Wrote {gif}: {title}. Score {record.score:,} in {len(record.moves):,} steps.")
    else:
        _show(positions, title, speed)


def _show(positions: "Iterator[Game]", title: str, speed: float) -> None:
    """Where there is no terminal, only the last position is shown."""
    from rich.live import Live

    from snakelab.render.board_text import BoardView

    game = next(positions)
    slack = _FRAME_SECONDS if speed * _FRAME_SECONDS > 1 else 0  # At a slow speed, every move is drawn.
    with Live(BoardView(game, title), console=results, auto_refresh=False, transient=True) as live:
        due = drawn = time.monotonic()
        for game in positions:
            due = max(due + 1 / speed, time.monotonic() - slack)  # A delay is not made up for.
            if results.is_terminal and max(due, time.monotonic()) - drawn >= _FRAME_SECONDS:
                time.sleep(max(due - time.monotonic(), 0))
                drawn = time.monotonic()
                live.update(BoardView(game, title, "Ctrl-C stops"), refresh=True)
    results.print(BoardView(game, title))

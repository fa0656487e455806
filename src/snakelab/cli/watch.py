import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from snakelab.cli import options as o
from snakelab.cli.output import results, say, working
from snakelab.errors import InputError, require_range

if TYPE_CHECKING:
    from snakelab.play.game import Game

_FRAME_SECONDS = 1 / 30


def command(
    *,
    source: Annotated[str, Argument(metavar="AGENT|FILE", help="An agent, or a file of recorded games.")],
    gif: Annotated[Path | None, Option(metavar="FILE", help="Write a GIF instead.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page that plays it with no server.")] = None,
    game: Annotated[int, Option(metavar="N", help="Which game of the file or of the seed, from 0.")] = 0,
    seed: Annotated[int | None, Option(metavar="N", help="As in eval; a new one each time by default.")] = None,
    speed: Annotated[float, Option(metavar="N", help="Moves a second.")] = 25,
    force: o.Force = False,
    sense: o.Sense = None,
    moves: o.Moves = None,
    search: o.Search = 0,
    world: o.World,
    code: o.Code = None,
) -> None:
    """Watch a game in the terminal, or make a GIF or a page of it."""
    from snakelab.api.loading import asked_board, load
    from snakelab.api.showing import recorded_game, watch
    from snakelab.files import output_path, write_bytes
    from snakelab.play.game import Game
    from snakelab.render.picture import gif_of, gif_of_record
    from snakelab.scenes.page import page_path

    require_range("The speed", speed, 0.1, 1_000_000)
    if gif and html:
        raise InputError("Give --gif or --html, not both.")
    if html:
        page_path(html, force)
        with working(f"playing {source}"):
            page = watch(
                source, seed=seed, game=game, speed=speed, sense=sense, moves=moves, search=search, **cast(Any, world)
            )
        page.save(html, force=force)
        return say(f"Wrote {html}: {page.title}. Score {page.result}.")
    if gif and gif.suffix.lower() != ".gif":
        raise InputError(f"A GIF's name must end in .gif, which {gif} doesn't.")
    if gif:
        output_path(gif, force)
    if record := recorded_game(source, game, seed, sense, moves, search or None, *world.values()):
        title, positions, draw = f"{source}, game {game}", record.replay(), partial(gif_of_record, record)
    else:
        agent = load(source, sense=sense, moves=moves, board=asked_board(cast(Any, world))).with_search(search)
        played = Game(seed=seed, number=game, world=agent.world, **world)
        played.world.require_an_end()
        title = f"{agent.name} (assist: {agent.assist}) on {played.world}, seed {played.seed}"
        positions, draw = agent.play(played), partial(gif_of, played, agent.advance)
        if caveat := agent.caveat(played.world):
            say(caveat)
    if not gif:
        return _show(positions, title, speed)
    with working(f"drawing {title}"):
        data, last = draw(speed)
    write_bytes(gif, data)
    return say(f"Wrote {gif}: {title}. Score {last.score:,} in {last.steps:,} steps.")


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

"""A table's games as files to download."""

import base64
from collections.abc import Sequence

from snakelab.play.game import Game
from snakelab.render.picture import gif_of_record
from snakelab.scenes.page import Page
from snakelab.server.games.seat import Seat
from snakelab.server.limits import OneAtATime
from snakelab.server.messages import File

_one_gif = OneAtATime("The lab is making another GIF. Try again in a moment.")
_one_page = OneAtATime("The lab is making another page. Try again in a moment.")


def record_file(seat: Seat) -> File:
    return _named(seat.game, "jsonl", seat.record().line())


def gif_file(seat: Seat) -> File:
    with _one_gif.turn():
        return _named(seat.game, "gif", gif_of_record(seat.record(), speed=25)[0])


def page_file(seats: Sequence[Seat]) -> File:
    game = seats[0].game
    with _one_page.turn():
        page = Page.of([seat.track(len(seats)) for seat in seats], game.world, game.seed, game.number, speed=12)
        return _named(game, "html", page.html.encode())


def _named(game: Game, suffix: str, data: bytes) -> File:
    name = f"snake-{game.board.name.replace('^', 'p')}-{game.seed}.{suffix}"
    return File(name=name, base64=base64.b64encode(data).decode())

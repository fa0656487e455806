"""A person's game in the terminal."""

import time

from blessed import Terminal
from rich.console import Console
from rich.live import Live

from snakelab.errors import InputError
from snakelab.play.game import Game
from snakelab.play.steering import Steering
from snakelab.render.board_text import BoardView

# Each key's axis, counted back from the last, and its direction. They match the way that slices are laid out.
_KEYS = {
    **dict.fromkeys(("KEY_LEFT", "a"), (1, -1)),
    **dict.fromkeys(("KEY_RIGHT", "d"), (1, 1)),
    **dict.fromkeys(("KEY_UP", "w"), (2, -1)),
    **dict.fromkeys(("KEY_DOWN", "s"), (2, 1)),
    "j": (3, -1),
    "l": (3, 1),
    "i": (4, -1),
    "k": (4, 1),
}
MAX_DIMENSIONS = 4


class Arcade:
    def __init__(self, game: Game, speed: float) -> None:
        if game.board.dimensions > MAX_DIMENSIONS:
            raise InputError(f"The terminal has keys for {MAX_DIMENSIONS} dimensions, and {game.board} has more.")
        self.game, self.best, self.paused = game, 0, True
        self._speed = speed
        self._steering = Steering()

    def press(self, key: str) -> None:
        game, dimensions = self.game, self.game.board.dimensions
        if key == "n":
            self.game, self.paused = Game(world=game.world, seed=game.seed, number=game.number + 1), True
            self._steering = Steering()
        elif key in ("p", " "):
            self.paused = not self.paused
        elif key in _KEYS and _KEYS[key][0] <= dimensions:
            back, sign = _KEYS[key]
            if self._steering.press(game, dimensions - back + (dimensions if sign < 0 else 0), self._running):
                self.paused = False
                if not self._speed:
                    self.tick()

    @property
    def _running(self) -> bool:
        return bool(self._speed) and not (self.paused or self.game.over)

    def tick(self) -> None:
        game = self.game
        if not game.over:
            game.step(self._steering.next(game))
            self.best = max(self.best, game.score)

    def run(self, console: Console) -> None:
        terminal = Terminal()
        slices = ("", "   J L: slices", "   I J K L: slices")[self.game.board.dimensions - 2]
        keys = f"arrows or WASD: move{slices}   P: pause   N: new game   Q: quit"
        self.game.copy().step(int(self.game.is_fatal(0)))  # Any compiling happens now, not in the first move.
        with terminal.cbreak(), Live(console=console, auto_refresh=False, screen=True) as live:
            due = time.monotonic()
            while True:
                title = f"{self.game.world}    best {self.best}" + "    press a direction" * self.paused
                live.update(BoardView(self.game, title, keys), refresh=True)
                key = terminal.inkey(max(due - time.monotonic(), 0) if self._running else None)
                if key.lower() == "q":
                    return
                if key:
                    self.press(str(key.name) if key.is_sequence else key.lower())
                if self._running and time.monotonic() >= due:
                    self.tick()
                    due = time.monotonic() + 1 / self._speed

"""A person's keys, turned into moves."""

from collections import deque

from snakelab.play.game import Game

_QUEUED_TURNS = 3


class Steering:
    """Turns are queued, so that two quick ones both count. The reverse key never kills."""

    def __init__(self) -> None:
        self._turns: deque[int] = deque()

    def press(self, game: Game, action: int, moving: bool) -> bool:
        """Returns whether the key means anything. While the snake is `moving`, straight on goes without saying."""
        latest = self._turns[-1] if self._turns else game.heading
        reverses = action == game.games.board.opposite(latest) and game.length > 2
        if reverses or (action == latest and moving) or len(self._turns) == _QUEUED_TURNS:
            return False
        if not self._turns and _would_backfire(game, action):
            return False
        self._turns.append(action)
        return True

    def next(self, game: Game) -> int:
        while self._turns:
            if not _would_backfire(game, action := self._turns.popleft()):
                return action
        return game.heading


def _would_backfire(game: Game, action: int) -> bool:
    reverses = action == game.games.board.opposite(game.heading)
    return reverses and (game.rules.reversal == "ignored" or game.is_fatal(action))

"""Playing one Game from Python, for compiled deciders and for those in Python."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from snakelab.agents.decider import Decider
from snakelab.agents.player import PADDING, Player, Scorer
from snakelab.game import Ending, Games
from snakelab.jit import entry_point, kernel
from snakelab.play.game import Action, Game
from snakelab.play.shadow import Shadow

NO_MOVES = np.empty(0, np.uint8)


class Thought(NamedTuple):
    """One decision. For a sense with a row for each move, the inputs and layers are those of the move chosen."""

    inputs: np.ndarray
    layers: list[np.ndarray]  # a network's, down to its outputs
    scores: np.ndarray  # of each action; NaN for those that it never takes here
    action: int
    marks: Sequence[int] = ()  # the cells that a bot marked
    lines: Sequence[list[int]] = ()  # with search: for each action, the cells of the line that it tried


@kernel
def _advance(player: Player, games: Games, moves: np.ndarray) -> int:
    game, made = games.at(0), 0
    while True:
        action = player.choose(game)
        if len(moves) == 0:
            return action
        games.tick(0, action)
        moves[made] = game.snake.heading
        made += 1
        if made == len(moves) or game.snake.ending != Ending.PLAYING.value:
            return made


@kernel
def _score(scorer: Scorer, games: Games, inputs: np.ndarray, outputs: np.ndarray) -> None:
    scorer.score_moves(games.at(0), inputs, outputs)


class CompiledController:
    def __init__(self, player: Player, blame: AbstractContextManager[None], game: Game) -> None:
        self.scorer, self._player, self._blame = player.scorer, player, blame
        self._advance = entry_point(_advance, player, game.games, NO_MOVES)

    def advance(self, game: Game, moves: np.ndarray) -> int:
        """Make as many moves as there is room for, and say how many. With no room, return the next move instead."""
        with self._blame:
            return self._advance(self._player, game.games, moves)

    def think(self, game: Game, decider: Decider) -> Thought:
        player = self._player
        player.scores[:] = np.nan
        action = self.advance(game, NO_MOVES)
        inputs = player.inputs[:-PADDING]
        if player.row_width or (decider.reads_rows and not decider.per_move):
            inputs = inputs.reshape(game.board.actions, -1)[action]
        if player.row_width:  # The scorer holds the last move that it scored, which may not be the best.
            _score(player.scorer, game.games, player.inputs[action * player.row_width :], player.outputs)
        layers = decider.activations(player.scorer, player.outputs, action)
        return Thought(inputs.copy(), layers, player.scores.copy(), action, decider.marks(player.scorer))


class PythonController:
    scorer = None

    def __init__(self, choose: Callable[[Game], Action], blame: AbstractContextManager[None], shadow: Shadow) -> None:
        self._choose, self._blame, self._shadow = choose, blame, shadow

    def advance(self, game: Game, moves: np.ndarray) -> int:
        choose, keep_up, shown = self._choose, self._shadow.keep_up, self._shadow.game
        keep_up(game)
        with self._blame:
            for made in range(len(moves)):
                over, moves[made] = keep_up(game, shown.action_number(choose(shown)))
                if over:
                    return made + 1
            if len(moves):
                return len(moves)
            action = shown.action_number(choose(shown))
        keep_up(game)
        return action

    def think(self, game: Game, decider: Decider) -> Thought:
        action = self.advance(game, NO_MOVES)
        return Thought(
            np.empty(0), [], np.eye(game.board.actions, dtype=np.float32)[action], action, self._shadow.game.marks
        )

"""An agent is a sense plus a decider, and remembers the world that it was made for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from snakelab.agents.moves import Moves
from snakelab.agents.network import Network
from snakelab.agents.player import Blind, Judge, Needs, Player
from snakelab.agents.program import Plan, Program
from snakelab.errors import InputError, blaming
from snakelab.game.board import Board
from snakelab.game.engine import Games
from snakelab.game.match import Match
from snakelab.game.position import Ending
from snakelab.game.world import World
from snakelab.jit import entry_point, kernel, scratch
from snakelab.senses.catalogue import find_sense
from snakelab.senses.custom import blaming_users_sense
from snakelab.senses.sense import Assist, Fitted

_NO_MOVES = np.empty(0, np.uint8)


class Decider(Protocol):
    @property
    def genes(self) -> np.ndarray:
        """Its parameters as one vector; empty if it has none."""

    def with_genes(self, genes: np.ndarray) -> "Decider": ...

    @property
    def outputs(self) -> int:
        """How many scores it gives at once, if that is fixed."""

    def build(self, needs: Needs) -> tuple[Judge, int]:
        """A judge for one game, and the length of the values that it needs, the observed inputs included."""


@kernel
def _adopt(decider: Judge, genes: np.ndarray) -> None:
    decider.adopt(genes)


@kernel
def _advance(player: Player, games: Games, moves: np.ndarray) -> int:
    """Make as many moves as there is room for. With no room, return the move that would come next."""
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
def _judge(decider: Judge, games: Games, values: np.ndarray, row: int) -> None:
    decider.judge(games.at(0), values, row)


class Thought(NamedTuple):
    """One decision. For a sense with a row for each move, the inputs and layers are those of the move chosen."""

    inputs: np.ndarray
    layers: list[np.ndarray]  # a network's, down to its outputs
    scores: np.ndarray  # of each action; NaN for those that it never takes here
    action: int


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    decider: Decider
    sense: str | None = None
    moves: Moves = field(default_factory=Moves)
    world: World = field(default_factory=World)
    solver: bool = False
    summary: str = ""
    origin: dict[str, Any] = field(default_factory=dict)  # how it was made

    @property
    def assist(self) -> Assist:
        """How much is done for it: `none`, `mask`, `features` or `solver`."""
        if self.solver:
            return "solver"
        given = find_sense(self.sense).assist if self.sense else "none"
        return "mask" if given == "none" and self.moves.exclude == "fatal" else given

    def player(self, board: Board) -> Player:
        """Everything needed to play one game at a time on `board`. Its decider has yet to adopt the genes."""
        with blaming(self.name):
            sense = find_sense(self.sense, self.moves.relative) if self.sense else None
        try:
            fitted = sense.fit(board) if sense else Fitted(Blind(), ())
            observed, options = sense.shape(board, fitted)[0] if sense else 0, self.moves.options(board)
            by_row = bool(sense and sense.per_move and self.decider.outputs == 1)
            inputs, outputs = (len(fitted.names), 1) if by_row else (observed, options.shape[1])
            decider, values = self.decider.build(Needs(board, sense, observed, inputs, outputs))
        except InputError as error:
            raise InputError(f"{self.name} can't play on {board}: {error}") from error
        return Player(
            sensor=fitted.sensor,
            memory=scratch(fitted.memory, np.int64),
            decider=decider,
            values=scratch(values, np.float32),
            options=options,
            scores=scratch(board.actions, np.float32),
            row_width=inputs if by_row else 0,
            skips_reversal=self.moves.exclude == "reversal",
            skips_fatal=self.moves.exclude == "fatal",
        )

    def _seat_in(self, game: Match) -> tuple[Player, Callable[..., int]]:
        """Its player in this game, and `_advance` for that player."""
        if self not in game.memories:
            player = self.player(game.board)
            _adopt(player.decider, self.decider.genes)
            game.memories[self] = player, entry_point(_advance, player, game.state, _NO_MOVES)
        return game.memories[self]

    def _move(self, game: Match, moves: np.ndarray) -> int:
        player, advance = self._seat_in(game)
        with blaming_users_sense(self.sense):
            return advance(player, game.state, moves)

    def act(self, game: Match) -> int:
        """The action that it takes in the game's present position."""
        return self._move(game, _NO_MOVES)

    def advance(self, game: Match, count: int) -> np.ndarray:
        """Make up to `count` moves at compiled speed, and return them."""
        if game.over or count == 0:
            return _NO_MOVES
        moves = np.empty(count, np.uint8)
        return moves[: self._move(game, moves)]

    def think(self, game: Match) -> Thought:
        player = self._seat_in(game)[0]
        player.scores[:] = np.nan
        action = self.act(game)
        row, inputs, layers = action * player.row_width, 0, []
        if isinstance(self.decider, Network):
            if player.row_width:
                _judge(player.decider, game.state, player.values, row)
            inputs, layers = self.decider.layout.inputs, self.decider.activations(player.decider, player.values)
        elif self.sense:
            inputs = len(find_sense(self.sense).codes)
        return Thought(player.values[row : row + inputs].copy(), layers, player.scores.copy(), action)

    def caveat(self, world: World) -> str:
        """For an agent that promises to win: why it can't in this world. Otherwise empty."""
        return self.decider.caveat(world) if isinstance(self.decider, Program) and self.decider.caveat else ""

    def plan(self, game: Match) -> Plan | None:
        """What it means to do from the present position, if it is an agent that plans."""
        if game.over or not (isinstance(self.decider, Program) and self.decider.plan):
            return None
        self.act(game)
        return self.decider.plan(self._seat_in(game)[0].decider, game)

    def scores(self, game: Match) -> np.ndarray:
        """What it makes of each action in the present position; NaN for those that it never takes there."""
        return self.think(game).scores

    def play(self, game: Match) -> Iterator[Match]:
        """Play a game out, yielding it as it is now and after each move."""
        yield game
        while not game.over:
            game.step(self.act(game))
            yield game

    def __repr__(self) -> str:
        return f"<Agent {self.name} for {self.world}>"

"""An agent is a sense plus a decider, and remembers the world that it was made for."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from snakelab.agents.batched import BatchPlayer
from snakelab.agents.controller import NO_MOVES, CompiledController, PythonController, Thought
from snakelab.agents.decider import Decider, Plan, Task
from snakelab.agents.fingerprint import Fingerprint, fingerprint_of, sense_with
from snakelab.agents.lookahead import MAX_DEPTH, Lookahead, lines_of, with_lookahead
from snakelab.agents.moves import Moves
from snakelab.agents.player import PADDING, Blind, Parameters, Player
from snakelab.agents.rewards import Critic
from snakelab.errors import InputError, blaming, require_kind, require_range
from snakelab.game import Board, World
from snakelab.jit import scratch
from snakelab.play.game import Game
from snakelab.play.shadow import Shadow
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Assist, Fitted, Sense

_FIRST_STRIDE, _CALL_SECONDS = 256, 0.05


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    decider: Decider
    sense: str | None = None
    moves: Moves = field(default_factory=Moves)
    world: World = field(default_factory=World)
    label: Assist | None = None  # its assist label, where that doesn't follow from its sense and moves
    summary: str = ""
    origin: dict[str, Any] = field(default_factory=dict)  # how it was made
    fingerprint: Fingerprint | None = None  # of a user's sense, as it was in training
    critic: Critic | None = None  # if its network has a value
    search: int = 0  # how many moves it looks ahead

    @property
    def assist(self) -> Assist:
        """How much is done for it: `none`, `mask`, `features`, `search` or `solver`."""
        if self.search:
            return "search"
        given = sense.assist if (sense := self.find_sense()) else "none"
        return self.label or ("mask" if given == "none" and self.moves.exclude == "fatal" else given)

    @property
    def blame(self) -> AbstractContextManager[None]:
        """Around its compiled code: what that raises is the fault of a user's function."""
        return self.decider.blame or (sense.blame if (sense := self.find_sense()) else nullcontext())

    def find_sense(self) -> Sense | None:
        with blaming(self.name):
            if self.sense and self.fingerprint:
                on_purpose = f"to play with the new one on purpose, give --sense {self.sense}"
                return sense_with(self.sense, self.fingerprint, f"Put the old one back; or {on_purpose}")
            return find_sense(self.sense, self.moves.relative) if self.sense else None

    def with_fingerprint(self) -> "Agent":
        """Bound to what its sense returns now, if that is a user's."""
        sense = None if self.fingerprint else self.find_sense()
        return replace(self, fingerprint=fingerprint_of(sense, self.world.board)) if sense and sense.users else self

    def with_genes(self, genes: np.ndarray) -> "Agent":
        return replace(self, decider=self.decider.with_genes(genes))

    def with_search(self, depth: int) -> "Agent":
        """It tries each move, and plays on to `depth` moves in all, before it chooses. 0 turns that off."""
        require_range("The depth of search", depth, 0, MAX_DEPTH)
        if depth and not self.can_search:
            raise InputError(f"{self.name} can't search. That takes a network or a table that snakelab itself runs.")
        name = self.name.removesuffix(f" + search {self.search}") + f" + search {depth}" * bool(depth)
        return replace(self, name=name, search=int(depth))

    @property
    def can_search(self) -> bool:
        return bool(self.decider.genes.size) and not self.decider.batched

    def require_no_search(self) -> None:
        if self.search:
            raise InputError(f"A file holds no search. Save {self._policy.name}, and add search when you play it.")

    @cached_property
    def _policy(self) -> "Agent":
        return self.with_search(0)

    def _fit(self, board: Board) -> tuple[Task, Fitted, int, int]:
        """With the number of inputs in all, and in each move's row if the decider is given one at a time."""
        sense = self.find_sense()
        with blaming(f"{self.name} can't play on {board}"):
            fitted, options = sense.fit(board) if sense else Fitted(Blind(), ()), self.moves.options(board)
            own = self.world.board
            if fitted.shape and not fitted.patch and own.size == board.size and own.shape != board.shape:
                raise InputError(f"It sees the whole board, and learned which cell is where on {own.name}.")
        observed = sense.shape(board, fitted)[0] if sense else 0
        row_width = len(fitted.names) if sense and sense.per_move and self.decider.per_move else 0
        task = Task(board, sense, row_width or observed, 1 if row_width else options.shape[1])
        return task, fitted, observed, row_width

    def task(self, board: Board) -> Task:
        """What its decider has to do on a board."""
        return self._fit(board)[0]

    def batch_player(self, board: Board) -> BatchPlayer:
        """In place of `compile`, for a decider that is `batched`."""
        task, _, _, row_width = self._fit(board)
        with blaming(f"{self.name} can't play on {board}"):
            if not task.sense or (self.decider.per_move and not row_width):
                raise InputError("It needs a sense with a row of inputs for each move.")
            scorer, moves = self.decider.batch_scorer(task), self.moves
        return BatchPlayer(self.name, task.sense, scorer, moves.options(board), bool(row_width), moves.exclude)

    def compile(self, board: Board) -> tuple[Player, Parameters]:
        """Everything that compiled code needs to play one game at a time on `board`, and where other genes go."""
        (task, fitted, observed, row_width), options, decider = (
            self._fit(board),
            self.moves.options(board),
            self.decider,
        )
        with blaming(f"{self.name} can't play on {board}"):
            scorer, parameters = decider.build(task)
        parameters.values[parameters.places[: decider.genes.size]] = decider.genes
        sizes = observed + PADDING, task.outputs + PADDING, board.actions
        inputs, outputs, scores = (scratch(size, np.float32) for size in sizes)
        memory, skips = scratch(fitted.memory, np.int64), (self.moves.exclude == each for each in ("reversal", "fatal"))
        player = Player(fitted.sensor, memory, scorer, inputs, outputs, options, scores, row_width, *skips)
        return with_lookahead(
            player, board, self.search, self.critic, decider.trust
        ) if self.search else player, parameters

    def require_fit(self, board: Board) -> None:
        """Refuse a board that it can't play on."""
        if self.decider.batched:
            self.batch_player(board)
        elif not self.decider.users:
            self.compile(board)

    def _new_controller(self, game: Game) -> CompiledController | PythonController | BatchPlayer:
        if self.decider.batched:
            return self.batch_player(game.board)
        if users := self.decider.users:
            choose = self.decider.chooser(self.find_sense(), self.moves, game)
            return PythonController(choose, users, Shadow(game, self.decider.stranger))
        return CompiledController(self.compile(game.board)[0], self.blame, game)

    def _controller(self, game: Game) -> CompiledController | PythonController | BatchPlayer:
        if type(game) is not Game:
            require_kind(game, Game, "An agent plays a snakelab.Game")
        return game.tools.get(self) or game.tool(self, self._new_controller, self.decider.remembers)

    def act(self, game: Game) -> int:
        """The action that it takes in the game's present position."""
        return self._controller(game).advance(game, NO_MOVES)

    def advance(self, game: Game, count: int) -> np.ndarray:
        """Make up to `count` moves at compiled speed, and return them."""
        require_range("The number of moves", count, 0, 2**63)
        controller, parts, stride = self._controller(game), [NO_MOVES], _FIRST_STRIDE
        while count and not game.over:  # In short calls, since Ctrl-C waits for each.
            moves, start = np.empty(min(count, stride), np.uint8), time.monotonic()
            parts.append(moves[: controller.advance(game, moves)])
            count -= len(moves)
            stride = max(min(4 * stride, int(stride * _CALL_SECONDS / (time.monotonic() - start + 1e-6))), 1)
        return np.concatenate(parts)

    def think(self, game: Game) -> Thought:
        controller = self._controller(game)
        if not self.search:
            return controller.think(game, self.decider)
        found = controller.think(game, Decider())
        scores, action = found.scores, found.action
        scores[np.isinf(scores)] = np.nan
        lines = lines_of(cast(Lookahead, controller.scorer))
        return self._policy.think(game)._replace(scores=scores, action=action, lines=lines)

    def caveat(self, world: World) -> str:
        """For an agent that promises to win: why it can't in this world. Otherwise empty."""
        return self.decider.caveat(world)

    def plan(self, game: Game) -> Plan | None:
        """What it means to do from the present position, if it is an agent that plans."""
        scorer = self._controller(game).scorer
        if game.over or scorer is None:
            return None
        self.act(game)
        return self.decider.plan(scorer, game)

    def scores(self, game: Game) -> np.ndarray:
        """What it makes of each action in the present position; NaN for those that it never takes there."""
        return self.think(game).scores

    def play(self, game: Game) -> Iterator[Game]:
        """Play a game out, yielding it as it is now and after each move."""
        self._controller(game)
        yield game
        while not game.over:
            game.step(self.act(game))
            yield game

    def __repr__(self) -> str:
        return f"<Agent {self.name} for {self.world}>"

"""One game in the lab: who plays it, and every move so far."""

import numpy as np

from snakelab.agents import Agent
from snakelab.errors import InputError
from snakelab.play.game import Game
from snakelab.play.hindsight import last_escape
from snakelab.play.record import Record, record_of
from snakelab.play.steering import Steering
from snakelab.scenes.messages import Player, Track
from snakelab.scenes.tracks import track_of_moves

MAX_MOVES = 5_000_000
YOU = "you"


class Seat:
    def __init__(self, game: Game, player: str, agent: Agent | None) -> None:
        self.game = self._latest = game
        self._moves = bytearray()
        self.hand(player, agent)

    def hand(self, player: str, agent: Agent | None) -> None:
        """`agent` is None for a person."""
        if agent:
            agent.act(self.game)  # It says now if it can't play here.
        else:
            Game(seed=0).step(0)  # Any compiling happens now, not at the first key.
        self.game.tools = {owner: tool for owner, tool in self.game.tools.items() if owner is agent}
        self.agent, self.steering, self._since = agent, Steering(), self.game.steps
        name, assist = (agent.name, agent.assist) if agent else ("You", None)
        plan = agent.plan(self.game) if agent else None
        caveat = plan.caveat if plan else ""
        can_search, alone = bool(agent and agent.can_search), self.game.score == 0
        self.player = Player(id=player, name=name, assist=assist, can_search=can_search, alone=alone, caveat=caveat)

    def forget_ahead(self) -> None:
        del self._moves[self.game.steps :]
        self._latest, self._since = self.game, min(self._since, self.game.steps)

    @property
    def played(self) -> int:
        return len(self._moves)

    @property
    def needs_keys(self) -> bool:
        """A person's game is at its latest move."""
        return self.agent is None and not self.game.over and self.game.steps == self.played

    def _history(self, start: int = 0, end: int | None = None) -> np.ndarray:
        return np.frombuffer(self._moves[start:end], np.uint8)

    def advance(self, count: int) -> None:
        """Up to `count` moves: those already played if the game was wound back, and otherwise new ones."""
        game = self.game
        if game.over:
            return
        if game.steps < self.played:
            game.follow(self._history(game.steps, game.steps + count))
            self._catch_up()
        elif self.played >= MAX_MOVES:
            raise InputError(f"The lab keeps {MAX_MOVES:,} moves of a game, and this one has reached that.")
        elif self.agent:
            # A user's code may fail at any move, and the moves before that one must be kept.
            singly = self.agent.decider.users is not None
            for _ in range(count if singly else 1):
                self._moves += self.agent.advance(game, 1 if singly else count).tobytes()
        else:
            game.step(self.steering.next(game))
            self._moves.append(game.heading)

    def seek(self, step: int) -> None:
        self.game = self.game.restarted()
        self.game.follow(self._history(0, step))
        self.steering = Steering()
        self._catch_up()

    def _catch_up(self) -> None:
        """Back at the latest move, the agent goes on with what it had planned there."""
        if self.game.steps == self.played:
            self.game = self._latest

    def last_escape(self) -> int:
        return last_escape(self.game, self._history())

    def track(self, games: int) -> Track:
        """As one of a page's `games` games."""
        return track_of_moves(self.player, self.agent, self.game, self._history(), self._since, games)

    def record(self) -> Record:
        whole = self.game.restarted()
        whole.follow(self._history())
        if not whole.over:
            raise InputError("A game can be saved once it has ended.")
        return record_of(whole.world, whole.seed, whole.number, self._history())

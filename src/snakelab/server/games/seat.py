"""One game in the lab: every move so far, and who made each."""

import time
from dataclasses import dataclass

import numpy as np

from snakelab.agents import Agent
from snakelab.errors import InputError
from snakelab.game import World
from snakelab.play.game import Game
from snakelab.play.hindsight import last_escape
from snakelab.play.record import Record, record_of
from snakelab.play.steering import Steering
from snakelab.scenes.introductions import introduction, learned_widely
from snakelab.scenes.messages import Player, Track
from snakelab.scenes.race import Finish
from snakelab.scenes.tracks import track_of_moves

MAX_MOVES = 5_000_000
YOU = "you"
_RECALL_SECONDS, _RECALL_MOVES = 1, 500


@dataclass(eq=False)
class Stint:
    """The moves of one player, from `player.since` until the next took over."""

    player: Player
    agent: Agent | None  # None for a person
    witness: Game | None = None  # in which the agent plays those moves again


def _own_world(agent: Agent, world: World) -> str | None:
    """Where it learned, if that isn't here."""
    own = agent.world
    at_home = own.rules == world.rules and (own.board == world.board or learned_widely(agent))
    return None if at_home or not agent.sense else str(own)


def _new_stint(id_: str, agent: Agent | None, game: Game) -> Stint:
    since, alone = game.steps, game.score == 0
    if not agent:
        Game(seed=0).step(0)  # Any compiling happens now, not at the first key.
        about = "Eat the orange food, and hit neither a wall nor yourself." * (since == 0)
        return Stint(Player(id=id_, name="You", about=about, assist=None, since=since, alone=alone, caveat=""), None)
    agent.act(game)  # It says now if it can't play here.
    plan = agent.plan(game)
    player = Player(
        id=id_,
        name=agent.name,
        about=introduction(agent),
        assist=agent.assist,
        since=since,
        learned=_own_world(agent, game.world),
        can_search=agent.can_search,
        alone=alone,
        caveat=plan.caveat if plan else "",
    )
    return Stint(player, agent)


class Seat:
    def __init__(self, game: Game, player: str, agent: Agent | None) -> None:
        self.game = self._latest = game
        self.steering, self._moves = Steering(), bytearray()
        self._stints = [_new_stint(player, agent, game)]

    def hand(self, player: str, agent: Agent | None) -> None:
        """From the present move on. `agent` is None for a person."""
        if self.game.over:
            raise InputError("That game is over, and stays its player's. Start a new one, or wind it back.")
        if player == self.player.id and not self.wound_back:
            return
        game = self._at(self.game.steps)  # Without the last player's plans, and untouched if this one fails.
        stint = _new_stint(player, agent, game)
        self._stints = [*(each for each in self._stints if each.player.since < game.steps), stint]
        self._go_on_from(game)

    def forget_ahead(self) -> None:
        """Whoever plays the present move goes on, with any plan that it had then."""
        if self.wound_back:
            del self._stints[self._stints.index(stint := self.stint) + 1 :]
            game, stint.witness = self.as_seen(self.game.steps), None
            self._go_on_from(game or self.game)

    def _go_on_from(self, game: Game) -> None:
        del self._moves[game.steps :]
        self.game = self._latest = game
        self.steering = Steering()

    @property
    def stint(self) -> Stint:
        """Of whoever makes the next move, or made the last."""
        return next(each for each in reversed(self._stints) if each.player.since <= self.game.steps)

    @property
    def player(self) -> Player:
        return self.stint.player

    @property
    def players(self) -> list[str]:
        """The ids of all who have had the game, in order."""
        return [each.player.id for each in self._stints]

    @property
    def agents(self) -> dict[str, Agent | None]:
        return {each.player.id: each.agent for each in self._stints}

    @property
    def finish(self) -> Finish:
        names = [each.player.name for each in self._stints]
        return Finish(names, self.game.score, self.game.steps, self.game.ending)

    @property
    def played(self) -> int:
        return len(self._moves)

    @property
    def wound_back(self) -> bool:
        return self.game.steps < self.played

    @property
    def needs_keys(self) -> bool:
        """A person's game is at its latest move."""
        return self.player.id == YOU and not self.game.over and not self.wound_back

    @property
    def bot(self) -> Agent | None:
        """The user's code that is to make the next move, if any."""
        agent = self.stint.agent
        return agent if agent and agent.decider.users and not (self.game.over or self.wound_back) else None

    def move_at(self, step: int) -> int | None:
        return self._moves[step] if step < self.played else None

    def _history(self, start: int = 0, end: int | None = None) -> np.ndarray:
        return np.frombuffer(self._moves[start:end], np.uint8)

    def _at(self, step: int) -> Game:
        game = self.game.restarted()
        game.follow(self._history(0, step))
        return game

    def as_seen(self, step: int) -> Game | None:
        """The position at a step of the present stint, with whatever its agent had in mind there.

        An agent with a memory has to play up to it again. None if it is a bot in Python, or too slow.
        """
        stint, agent = self.stint, self.stint.agent
        if step == self.game.steps and not (self.wound_back and agent and agent.decider.remembers):
            return self.game
        if not agent or not agent.decider.remembers:
            return self._at(step)
        if agent.decider.users:
            return None
        if not stint.witness or stint.witness.steps > step:
            stint.witness = self._at(stint.player.since)
        game, deadline = stint.witness, time.monotonic() + _RECALL_SECONDS
        while game.steps < step and time.monotonic() < deadline:
            start, moves = game.steps, agent.advance(game, min(step - game.steps, _RECALL_MOVES))
            if game.over or moves.tobytes() != self._moves[start : game.steps]:
                stint.witness = None
                return None
        return game if game.steps == step else None

    def advance(self, count: int) -> None:
        """Up to `count` moves: those already played if the game was wound back, and otherwise new ones."""
        game, agent = self.game, self.stint.agent
        if game.over:
            return
        if self.wound_back:
            game.follow(self._history(game.steps, game.steps + count))
            self._catch_up()
        elif self.played >= MAX_MOVES:
            raise InputError(f"The lab keeps {MAX_MOVES:,} moves of a game, and this one has reached that.")
        elif agent:
            self._moves += agent.advance(game, count).tobytes()
        else:
            game.step(self.steering.next(game))
            self._moves.append(game.heading)

    def seek(self, step: int) -> None:
        self.game, self.steering = self._at(step), Steering()
        self._catch_up()

    def _catch_up(self) -> None:
        """Back at the latest move, the agent goes on with what it had planned there."""
        if not self.wound_back:
            self.game = self._latest

    def last_escape(self) -> int:
        return last_escape(self.game, self._history())

    def track(self, games: int) -> Track:
        """As one of a page's `games` games."""
        return track_of_moves([(each.player, each.agent) for each in self._stints], self.game, self._history(), games)

    def record(self) -> Record:
        whole = self._latest
        if not whole.over:
            raise InputError("A game can be saved once it has ended.")
        return record_of(whole.world, whole.seed, whole.number, self._history())

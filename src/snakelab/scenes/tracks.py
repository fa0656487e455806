"""Whole games, written down so that a page can show any position without knowing the rules."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from pydantic_core import to_json

from snakelab.agents import Agent
from snakelab.errors import InputError
from snakelab.play.game import Game
from snakelab.play.record import Record
from snakelab.scenes.frames import neighbour_offsets
from snakelab.scenes.insight import Insights
from snakelab.scenes.introductions import introduction
from snakelab.scenes.messages import Author, Insight, Player, Stage, Track

MAX_MOVES = 1_000_000
_MOST_INSIGHTS, _LAST_INSIGHTS = 5000, 100
_MOST_AGENTS = 8  # of one game, that are looked into
# The compressed bytes of a page's insights, which grow with the board since its games do.
_BYTES_PER_CELL, _FEWEST_BYTES, _MOST_BYTES = 1200, 300_000, 1_200_000


class _Notes:
    """The insights into one of a page's `games` games, for as long as there is room."""

    def __init__(self, agent: Agent, game: Game, games: int) -> None:
        self.insights = Insights(agent, game.board)
        self.changes: dict[int, dict[str, Any]] = {}
        self._latest: dict[str, Any] = {}
        self._room = min(max(_BYTES_PER_CELL * game.board.cells, _FEWEST_BYTES), _MOST_BYTES) // games
        self._packer = zlib.compressobj()

    @property
    def full(self) -> bool:
        return self._room <= 0 or len(self.changes) >= _MOST_INSIGHTS

    def add(self, step: int, insight: Insight) -> None:
        before, self._latest = self._latest, dict(insight)
        self.changes[step] = {name: value for name, value in insight if before.get(name, ...) != value}
        self._room -= len(self._packer.compress(to_json({step: self.changes[step]})))

    def rethink(self, game: Game, moves: np.ndarray, first: int, *, while_room: bool) -> None:
        """Ask about each position from step `first` on. An answer that isn't the move made would explain nothing."""
        again = game.restarted()
        again.follow(moves[:first])
        for move in moves[first:].tolist():
            insight = self.insights.into(again)
            if insight.made == move:
                self.add(again.steps, insight)
            if while_room and self.full:
                return
            again.step(move)

    def add_last(self, game: Game, moves: np.ndarray, earliest: int) -> None:
        """How a long game ended matters as much as how it began. Only an agent with no memory can be asked afresh."""
        if not self.insights.agent.decider.remembers:
            first = max(len(moves) - _LAST_INSIGHTS, max(self.changes, default=-1) + 1, earliest)
            self.rethink(game, moves, first, while_room=False)


def _require_short(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"A page holds {MAX_MOVES:,} moves of a game, and this one is longer. Give it a step limit.")


def _positions(game: Game, moves: np.ndarray) -> Iterator[Game]:
    """At the start and at each meal, and between them as often as a game remembers where its head has been."""
    yield (again := game.restarted())
    while again.steps < len(moves) and not again.over:
        again.follow(moves[again.steps : again.steps + game.board.cells], until_food=True)
        yield again


def _track(authors: Sequence[tuple[Player, _Notes | None]], positions: Iterable[Game], moves: np.ndarray) -> Track:
    """`moves` gives the headings between one position and the next."""
    trail: list[int] = []
    headings: list[int] = []
    stages: list[Stage] = []
    for game in positions:
        made = game.steps + 1 - len(headings)
        if made > 1:
            headings += moves[game.steps - made : game.steps - 1].tolist()
        headings.append(game.heading)
        entered = made - (game.ending in ("wall", "body")) if trail else game.length
        trail += [game.head_cell] if entered == 1 else game.newest_cells(entered)[::-1].tolist()
        if not stages or game.score != stages[-1].score:
            stages.append(Stage(step=game.steps, score=game.score, length=game.length, food=game.food_cell))
    return Track.model_construct(
        authors=[Author(player=player, brain=notes.insights.brain if notes else None) for player, notes in authors],
        trail=trail,
        headings=headings,
        to=neighbour_offsets(game),
        stages=stages,
        steps=game.steps,
        ending=game.ending,
        insights={step: change for _, notes in authors if notes for step, change in notes.changes.items()},
    )


def track_of_play(agent: Agent, game: Game, games: int = 1) -> Track:
    """Play a new game out. The agent is asked once for each move, since a function may be random."""
    notes, first = _Notes(agent, game, games), bytearray()
    while not game.over and not notes.full:
        insight = notes.insights.into(game)
        notes.add(game.steps, insight)
        game.step(insight.action)
        first.append(game.heading)
    moves = np.concatenate([np.frombuffer(first, np.uint8), agent.advance(game, MAX_MOVES + 1)])
    _require_short(len(moves))
    notes.add_last(game, moves, 0)
    caveat = agent.caveat(game.world)
    player = Player(id="", name=agent.name, about=introduction(agent), assist=agent.assist, alone=True, caveat=caveat)
    return _track([(player, notes)], _positions(game, moves), moves)


def track_of_moves(players: Sequence[tuple[Player, Agent | None]], game: Game, moves: np.ndarray, games: int) -> Track:
    """A game that has been played, by each of `players` in turn. A Python function is not run again."""
    _require_short(len(moves))
    askable = [player for player, agent in players if agent and not (agent.decider.users or agent.decider.blame)]
    askable, authors = askable[-_MOST_AGENTS:], []
    ends = [*(player.since for player, _ in players[1:]), len(moves)]
    for (player, agent), end in zip(players, ends, strict=True):
        notes = _Notes(agent, game, games * len(askable)) if agent and player in askable else None
        if notes:
            notes.rethink(game, moves[:end], player.since, while_room=True)
            notes.add_last(game, moves[:end], player.since)
        authors.append((player, notes))
    return _track(authors, _positions(game, moves), moves)


def track_of_record(record: Record, name: str) -> Track:
    _require_short(len(record.moves))
    player = Player(id="", name=name, assist=None, alone=True, caveat="")
    return _track([(player, None)], record.replay(), np.array(record.moves))

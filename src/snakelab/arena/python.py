"""Evaluation games for deciders that run in Python: a bot plays them in turn, and a model many side by side."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import numpy as np

from snakelab.agents import Agent, Model
from snakelab.arena.arena import Progress
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.side_by_side import Finished, side_by_side
from snakelab.errors import InputError
from snakelab.game import ENDINGS, Purpose, World, series
from snakelab.play.game import Game

_MOVES_AT_ONCE = 4096


def whereabouts(game: Game) -> str:
    return f"(Move {game.steps + 1:,} of game {game.number}, seed {game.seed}.)"


def _seed_generators(seed: int, number: int) -> None:
    random.seed(f"{seed} {number}")
    np.random.seed(random.getrandbits(32))


@contextmanager
def _generators_restored() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


@dataclass
class PythonArena:
    """A function may be random, so its games can't be played again: their moves are kept if `recording`."""

    agent: Agent
    world: World
    recording: bool
    purpose: Purpose = Purpose.EVALUATION
    first: int = 0  # the number of a bot's first game
    playing: Game | None = None  # a bot's present game
    _moves: dict[int, bytearray] = field(default_factory=dict)

    def warm_up(self) -> None:
        pass

    def evaluate(self, seed: int, games: int, progress: Progress | None = None) -> Outcomes:
        outcomes, model = new_outcomes(games), self.agent.decider
        played = self._side_by_side(model, seed, games) if isinstance(model, Model) else self._in_turn(seed, games)
        with _generators_restored() if model.stranger else nullcontext():
            for done, (number, outcome, moves) in enumerate(played, 1):
                outcomes.scores[number], outcomes.steps[number], outcomes.endings[number] = outcome
                if self.recording:
                    self._moves[number] = moves
                if progress:
                    progress(done)
        return outcomes

    def moves_of(self, seed: int, steps: np.ndarray) -> Iterator[np.ndarray]:
        return (np.frombuffer(self._moves.pop(number), np.uint8) for number in range(len(steps)))

    def _in_turn(self, seed: int, games: int) -> Iterator[Finished]:
        for number in range(self.first, self.first + games):
            game, moves = Game(world=self.world, seed=seed, number=number, purpose=self.purpose), bytearray()
            self.playing = game
            if self.agent.decider.stranger:
                _seed_generators(seed, number)
            try:
                while not game.over:
                    moves += self.agent.advance(game, _MOVES_AT_ONCE).tobytes() * self.recording
            except InputError as error:
                raise InputError(f"{error} {whereabouts(game)}") from error.__cause__
            yield number - self.first, (game.score, game.steps, ENDINGS[str(game.ending)]), moves

    def _side_by_side(self, model: Model, seed: int, games: int) -> Iterator[Finished]:
        def choose(observations: np.ndarray, headings: np.ndarray, safe: np.ndarray) -> np.ndarray:
            return model.choose(observations, safe.shape[1])

        return side_by_side(
            self.agent,
            self.world,
            series(seed, self.purpose),
            range(games),
            choose,
            flat=model.flat,
            recording=self.recording,
        )

"""Evaluation games for deciders that run in Python: a bot plays them in turn, and a model many side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from snakelab.agents import Agent, Model
from snakelab.arena.arena import Progress
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.side_by_side import Finished, side_by_side
from snakelab.game import ENDINGS, Purpose, World, series
from snakelab.play.game import Game

_MOVES_AT_ONCE = 4096


@dataclass
class PythonArena:
    """A function may be random, so its games can't be played again: their moves are kept if `recording`."""

    agent: Agent
    world: World
    recording: bool
    purpose: Purpose = Purpose.EVALUATION
    _moves: dict[int, bytearray] = field(default_factory=dict)

    def warm_up(self) -> None:
        pass

    def evaluate(self, seed: int, games: int, progress: Progress | None = None) -> Outcomes:
        outcomes, model = new_outcomes(games), self.agent.decider
        played = self._side_by_side(model, seed, games) if isinstance(model, Model) else self._in_turn(seed, games)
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
        for number in range(games):
            game, moves = Game(world=self.world, seed=seed, number=number, purpose=self.purpose), bytearray()
            while not game.over:
                moves += self.agent.advance(game, _MOVES_AT_ONCE).tobytes() * self.recording
            yield number, (game.score, game.steps, ENDINGS[str(game.ending)]), moves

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

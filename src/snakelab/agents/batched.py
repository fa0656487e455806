"""Playing with a decider that scores a batch of observations at once, outside the compiled loop."""

from dataclasses import dataclass

import numpy as np

from snakelab.agents.controller import Thought
from snakelab.agents.decider import BatchScorer, Decider
from snakelab.errors import blaming
from snakelab.play.game import Game
from snakelab.senses.sense import Sense


@dataclass(frozen=True)
class BatchPlayer:
    """It chooses as `Player` does: the first best of the moves allowed, or straight on if none is."""

    name: str
    sense: Sense
    score: BatchScorer
    options: np.ndarray  # [heading, output] its action
    per_move: bool  # the scores are by action, not by output
    exclude: str
    scorer = None  # As a controller, it has no compiled one.

    def scores(self, observations: np.ndarray, headings: np.ndarray, safe: np.ndarray) -> np.ndarray:
        """[game, output] like `safe`, and NaN for the moves that it never takes there."""
        with blaming(self.name):
            scores, actions = self.score(observations.reshape(len(headings), -1)), len(self.options)
        if self.per_move:
            scores = np.take_along_axis(scores, self.options[headings], axis=1)
        if self.exclude == "reversal":
            return np.where(self.options[headings] == (headings[:, None] + actions // 2) % actions, np.nan, scores)
        return np.where(safe, scores, np.nan) if self.exclude == "fatal" else scores

    def best(self, scores: np.ndarray, headings: np.ndarray) -> np.ndarray:
        """[game] the output whose move is made."""
        if self.exclude == "nothing":
            return scores.argmax(axis=1)
        best = scores == np.fmax.reduce(scores, axis=1, keepdims=True)
        return np.where(best.any(axis=1, keepdims=True), best, self.options[headings] == headings[:, None]).argmax(
            axis=1
        )

    def think(self, game: Game, decider: Decider | None = None) -> Thought:
        inputs, headings = game.observe(self.sense).ravel(), np.array([game.heading])
        actions, by_action = self.options[game.heading], np.full(len(self.options), np.nan, np.float32)
        scores = self.scores(inputs, headings, (game.fatal_bits >> actions[None] & 1) == 0)
        by_action[actions], action = scores[0], int(actions[self.best(scores, headings)[0]])
        return Thought(inputs.reshape(len(by_action), -1)[action] if self.per_move else inputs, [], by_action, action)

    def advance(self, game: Game, moves: np.ndarray) -> int:
        """Make as many moves as there is room for, and say how many. With no room, return the next move instead."""
        for made in range(len(moves)):
            game.step(self.think(game).action)
            moves[made] = game.heading
            if game.over:
                return made + 1
        return len(moves) or self.think(game).action

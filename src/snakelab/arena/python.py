"""Evaluation games for deciders that run in Python: a bot plays them in turn, and a model many side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from snakelab.agents import Agent, Model
from snakelab.arena.arena import Progress
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.stepper import REST, Stepper
from snakelab.game import ENDINGS, Purpose, World, series
from snakelab.play.game import Game

_AT_ONCE = 1024
_CELLS_AT_ONCE = 2**24
_MOVES_AT_ONCE = 4096

Finished = tuple[int, tuple[int, int, int], bytearray]
"""A game's number; its score, steps and ending; and its moves, if they are kept."""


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
        """In the order that they end. A place that comes free takes the next game."""
        count, agent = max(min(games, _AT_ONCE, _CELLS_AT_ONCE // self.world.board.size), 1), self.agent
        options = {"sense": agent.sense, "relative": agent.moves.relative, "flat": model.flat, **vars(self.world)}
        stepper = Stepper(count, **options)
        stepper.batch.options[:] = agent.moves.options(self.world.board)
        batch, headings = stepper.batch, stepper.batch.games.state.column("heading")
        numbers, active, begun = np.arange(count), np.ones(count, bool), count
        moves = [bytearray() for _ in range(count)]
        batch.series[:], batch.numbers[:] = series(seed, self.purpose), numbers
        observations = stepper.restart()
        while active.any():
            stepper.choices[:] = REST
            stepper.choices[active] = model.choose(observations[active], stepper.actions)
            observations = stepper.step()
            for i in np.flatnonzero(active) if self.recording else ():
                moves[i].append(headings[i])
            ended = active & (stepper.endings != 0)
            for i in np.flatnonzero(ended):
                yield int(numbers[i]), (stepper.scores[i], stepper.steps[i], stepper.endings[i]), moves[i]
                active[i], numbers[i], batch.numbers[i], moves[i] = begun < games, begun, begun, bytearray()
                begun += 1
            if (ended & active).any():
                observations = stepper.restart(ended & active)

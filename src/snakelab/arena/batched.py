"""Evaluation games for a decider that scores batches, such as an ONNX model."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from itertools import islice
from threading import Event

import numpy as np

from snakelab.arena.arena import Arena, Progress
from snakelab.arena.loop import Outcomes, new_outcomes
from snakelab.arena.side_by_side import Finished, side_by_side
from snakelab.arena.stepper import Stepper
from snakelab.game import Purpose, World, series

GROUP = 256
"""Games that are played together. Rounding may depend on a batch's size, so the groups don't depend on the workers."""


class BatchArena(Arena):
    def _players_in(self, world: World) -> list:
        self._player = self.agent.batch_player(world.board)
        return []

    def warm_up(self) -> None:
        Stepper(1, sense=self._player.sense.name, relative=self.agent.moves.relative, **vars(self.world)).restart()

    def _play_group(self, key: int, games: range, stop: Event, recording: bool = False) -> Iterator[Finished]:
        def choose(observations: np.ndarray, headings: np.ndarray, safe: np.ndarray) -> np.ndarray:
            if stop.is_set():
                raise CancelledError
            return self._player.best(self._player.scores(observations, headings, safe), headings)

        return side_by_side(self.agent, self.world, key, games, choose, recording=recording)

    def evaluate(self, seed: int, games: int, progress: Progress | None = None) -> Outcomes:
        return self.play_games(seed, range(games), progress)

    def play_games(self, seed: int, games: range, progress: Progress | None = None) -> Outcomes:
        """Evaluation games, from the first of a group on."""
        outcomes, starts, stop = new_outcomes(len(games)), iter(range(0, len(games), GROUP)), Event()

        key = series(seed, Purpose.EVALUATION)

        def work() -> None:
            for start in starts:
                for number, outcome, _ in self._play_group(key, games[start : start + GROUP], stop):
                    for column, value in zip(outcomes, outcome, strict=True):
                        column[number - games.start] = value

        try:
            self.run(
                work, [()] * self.workers, progress and (lambda: progress(int(np.count_nonzero(outcomes.endings))))
            )
        finally:
            stop.set()
        return outcomes

    def moves_of(self, seed: int, steps: np.ndarray) -> Iterator[np.ndarray]:
        return self.recorded(series(seed, Purpose.EVALUATION), len(steps))

    def recorded(self, key: int, games: int) -> Iterator[np.ndarray]:
        """The moves of each of the first games of a series."""
        starts, stop, played = iter(range(0, games, GROUP)), Event(), list[Finished]()

        def play(start: int) -> None:
            played.extend(list(self._play_group(key, range(games)[start : start + GROUP], stop, recording=True)))

        try:
            while some := [(start,) for start in islice(starts, self.workers)]:
                self.run(play, some)
                yield from (np.frombuffer(moves, np.uint8) for _, _, moves in sorted(played))
                played.clear()
        finally:
            stop.set()

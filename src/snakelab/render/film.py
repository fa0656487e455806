"""A film of learning: which moves of each game are shown, for how long, and with what words."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from snakelab.game import World
from snakelab.play.game import Game
from snakelab.render.picture import Still
from snakelab.render.stage import Stage
from snakelab.render.video import Frame
from snakelab.render.words import ENDING_WORDS
from snakelab.runs.milestones import Milestone

TAKES, MAX_MOVES = 15, 250_000
_ENOUGH_MOVES = 100_000  # in an agent's games together
_MOVE_TICKS = 2  # at the normal pace
_OPENING, _CLOSING = 16, 10  # moves that are always at the normal pace, to show how it plays and how it ends
_MIDDLE_TICKS, _LAST_MIDDLE_TICKS = 90, 200  # the most for all the moves between
_GROWING_TICKS, _RESULT_TICKS, _FINAL_TICKS = 15, 30, 100


class Scene(NamedTuple):
    """One agent's game."""

    milestone: Milestone
    heading: str
    moves: np.ndarray
    game: Game  # as it stands after them
    takes: int  # how many games it is the median of

    @classmethod
    def play(cls, milestone: Milestone, unit: str, world: World, seed: int) -> "Scene":
        """One game alone can make a better agent look worse, so it plays several, or fewer if they are long."""
        takes: list[tuple[int, int, np.ndarray]] = []
        while len(takes) % 2 == 0 or (len(takes) < TAKES and sum(len(moves) for *_, moves in takes) < _ENOUGH_MOVES):
            game = Game(world=world, seed=seed, number=len(takes))
            moves = milestone.agent.advance(game, MAX_MOVES)
            takes.append((game.score, game.number, moves))
        _, number, moves = sorted(takes)[len(takes) // 2]
        game = Game(world=world, seed=seed, number=number)
        game.follow(moves)
        spent, counted = milestone.spent, unit.removesuffix("s") if milestone.spent == 1 else unit
        when = f"generation {spent:,}" if unit == "generations" else f"after {spent:,} {counted}"
        heading = f"The champion: {when}" if milestone.champion else when.capitalize()
        return cls(milestone, heading, moves, game, len(takes))

    @property
    def remark(self) -> str:
        which = f"its median game of {self.takes}" if self.takes > 1 else "one of its games"
        return f"It averages {self.milestone.mean_score:,.1f}. Here is {which}."

    @property
    def ending(self) -> str:
        return ENDING_WORDS[self.game.ending] if self.game.ending else "cut here, still alive"

    def __str__(self) -> str:
        game = self.game
        return f"{self.heading}. Game {game.number}: score {game.score:,} in {game.steps:,} steps, {self.ending}"


class Shot(NamedTuple):
    step: int
    ticks: int
    speed_up: int  # against the normal pace


def shots(moves: int, middle_ticks: int) -> list[Shot]:
    """A shot for every position, or if that would take too long, for evenly spaced ones in the middle of the game."""
    normal = [Shot(step, _MOVE_TICKS, 1) for step in range(min(moves, _OPENING + _CLOSING + middle_ticks) + 1)]
    middle = moves - _OPENING - _CLOSING
    if middle * _MOVE_TICKS <= middle_ticks:
        return normal
    stride = math.ceil(middle / middle_ticks)
    quick = [Shot(step, 1, stride * _MOVE_TICKS) for step in range(_OPENING, moves - _CLOSING, stride)]
    return normal[:_OPENING] + quick + [Shot(step, _MOVE_TICKS, 1) for step in range(moves - _CLOSING, moves + 1)]


def frames_of(scenes: list[Scene], stage: Stage) -> Iterator[Frame]:
    """Before each game the curve grows to the agent that plays it, and with the last one to its own end."""
    for index, scene in enumerate(scenes):
        last, game = scene is scenes[-1], scene.game.restarted()
        stage.introduce(scene.heading, scene.remark)
        stage.show(Still.of(game), game.score, game.steps)
        for _ in stage.grow_curve([each.milestone for each in scenes[: index + 1]], last, _GROWING_TICKS):
            yield Frame(stage.image.copy(), 1)
        for shot, following in pairwise(shots(len(scene.moves), _LAST_MIDDLE_TICKS if last else _MIDDLE_TICKS)):
            stage.show(Still.of(game), game.score, game.steps, f"sped up {shot.speed_up:,}×" * (shot.speed_up > 1))
            yield Frame(stage.image.copy(), shot.ticks)
            game.follow(scene.moves[shot.step : following.step])
        stage.show(Still.of(game), game.score, game.steps, scene.ending)
        yield Frame(stage.image.copy(), _FINAL_TICKS if last else _RESULT_TICKS)

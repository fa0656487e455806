"""The games that PPO plays on one board."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from snakelab.agents import Agent, Parameters, Player
from snakelab.arena.arena import Arena
from snakelab.arena.batch import MAX_CELLS, Batch, new_batch, tensors_of
from snakelab.errors import InputError
from snakelab.game import Purpose, World, derive, new_state, series
from snakelab.jit import scratch
from snakelab.senses.catalogue import find_sense
from snakelab.training.ppo.retries import COPIES, Retries
from snakelab.training.ppo.rollout import Rollout, RolloutSettings, Transitions, collect, new_rollout

if TYPE_CHECKING:
    from snakelab.training.ppo.trainer import PpoRecipe


@dataclass(frozen=True)
class Course:
    arena: Arena
    batch: Batch
    retries: Retries
    players: list[tuple[Player, Parameters]]  # one for each share of the games
    method: RolloutSettings
    rollout: Rollout
    transitions: Transitions

    def collect(self, genes: np.ndarray) -> None:
        """Fill the rollout and the transitions."""
        edges = np.linspace(0, len(self.batch.series), len(self.players) + 1).astype(int).tolist()
        self._play(genes, list(pairwise(edges)))

    def warm_up(self) -> None:
        self._play(np.empty(0), [(0, 0)])

    def _play(self, genes: np.ndarray, shares: list[tuple[int, int]]) -> None:
        common = genes, self.method, self.rollout, self.transitions
        each = zip(self.players, shares, strict=False)
        self.arena.run(collect, [(self.batch, self.retries, *player, *common, share) for player, share in each])

    def tensors(self) -> dict[str, np.ndarray]:
        """Views of every array that a checkpoint needs."""
        retries = self.retries
        kept = retries.saved.tensors("saved.games") | {"saved.batch.returns": retries.returns, "retries": retries.used}
        return tensors_of(self.batch) | (kept if retries.most else {})


def new_courses(worlds: list[World], agent: Agent, recipe: "PpoRecipe", arena: Arena) -> list[Course]:
    """The agent's network has a value. Only one course is played at a time, so those of one shape share a rollout."""
    settings, sense = recipe.trainer, find_sense(recipe.sense, recipe.moves.relative)
    rows, games = settings.games * settings.horizon, settings.games
    if games * sum(world.board.size for world in worlds) > MAX_CELLS:
        raise InputError(f"{games:,} games on each board are past the limit of {MAX_CELLS:,} cells in all.")
    method = RolloutSettings(
        settings.horizon, float(settings.discount), float(settings.gae_lambda), float(settings.value_scale)
    )
    rollouts: dict[tuple[int, int], tuple[Rollout, Transitions]] = {}
    courses = []
    for turn, world in enumerate(worlds):
        board = world.board
        inputs, choices = shape = sense.shape(board, sense.fit(board))[0], recipe.moves.options(board).shape[1]
        if rows * inputs > MAX_CELLS:
            raise InputError(f"games × horizon × {inputs:,} inputs is past the limit of {MAX_CELLS:,}.")
        if shape not in rollouts:
            rollouts[shape] = new_rollout(rows, inputs, choices)
        batch = new_batch(world, games, recipe.sense, recipe.moves, recipe.rewards)
        batch.series[:] = [derive(series(recipe.seed, Purpose.TRAINING), turn * games + i) for i in range(games)]
        kept = COPIES * games if settings.retries else 1
        saved = new_state(board, kept), scratch(kept, np.float64)
        spacing = max(board.cells // 8, 8)  # Copying a position then costs little for each move.
        retries = Retries(*saved, scratch(games, np.int64), settings.retries, spacing)
        # More shares than workers, so that one worker that is held up doesn't hold up the rest.
        players = [agent.compile(board) for _ in range(min(4 * arena.workers, games))]
        courses.append(Course(arena, batch, retries, players, method, *rollouts[shape]))
    return courses

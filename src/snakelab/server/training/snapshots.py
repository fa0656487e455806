"""A run's live snapshot, turned into what the browser draws."""

import threading
from functools import lru_cache

import numpy as np

from snakelab.game import Purpose
from snakelab.play.game import Game
from snakelab.runs.checkpoint import Checkpoint
from snakelab.runs.folder import RunFolder
from snakelab.scenes.frames import board_info, still
from snakelab.scenes.q_table import table_info
from snakelab.server.limits import require_lab_size
from snakelab.server.resources import Family, GeneticView, QView
from snakelab.server.training.progress import recipe_of
from snakelab.training.evolution.trainer import EvolutionRecipe
from snakelab.training.q_learning.trainer import QRecipe

_MAX_WALL_MOVES = 1_000_000
_one_at_a_time = threading.Lock()


def view_of(folder: RunFolder) -> GeneticView | QView | None:
    if not folder.snapshot.exists():
        return None
    with _one_at_a_time:  # However many are watching, each snapshot is worked on once.
        return _view(folder, folder.snapshot.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _view(folder: RunFolder, modified: int) -> GeneticView | QView | None:
    recipe, snapshot = recipe_of(folder), folder.read_snapshot()
    require_lab_size(recipe.board)
    if isinstance(recipe, EvolutionRecipe):
        return _generation(recipe, snapshot)
    return _learning(recipe, snapshot) if isinstance(recipe, QRecipe) else None


def _generation(recipe: EvolutionRecipe, snapshot: Checkpoint) -> GeneticView:
    """The games are played again here, so that showing them costs the trainer nothing."""
    facts, tensors, blank = snapshot.facts, snapshot.tensors, recipe.blank_agent()
    games = []
    for genes, number in zip(tensors["genomes"], facts["numbers"], strict=True):
        game = Game(world=recipe.world, seed=recipe.seed, number=number, purpose=Purpose.TRAINING)
        blank.with_genes(genes).advance(game, min(facts["move"], _MAX_WALL_MOVES))
        games.append(still(game))
    family = None
    if "family" in tensors:
        first, second, child = tensors["family"].round(3).tolist()
        mutated = np.flatnonzero(tensors["mutated"]).tolist()
        family = Family(genes=blank.decider.genes.size, first=first, second=second, child=child, mutated=mutated)
    return GeneticView(
        board=board_info(recipe.board),
        generation=facts["generation"],
        move=facts["move"],
        population=recipe.trainer.population,
        ranks=facts["ranks"],
        games=games,
        family=family,
    )


def _learning(recipe: QRecipe, snapshot: Checkpoint) -> QView:
    facts, tensors = snapshot.facts, snapshot.tensors
    game = Game(world=recipe.world, seed=0)
    body = tensors["body"][: recipe.board.cells - 1].tolist()
    game.arrange(body, heading=facts.get("heading"), food=None if facts["ending"] == "won" else facts["food"])
    frame = still(game).model_copy(update={"score": facts["score"], "step": facts["steps"], "ending": facts["ending"]})
    return QView(
        board=board_info(recipe.board),
        episode=facts["episode"],
        epsilon=facts["epsilon"],
        game=frame,
        state=facts["state"],
        states=len(tensors["visits"]),
        states_visited=int(np.count_nonzero(tensors["visits"])),
        table=table_info(recipe.sense, tensors["table"], tensors["visits"] > 0, recipe.moves),
    )

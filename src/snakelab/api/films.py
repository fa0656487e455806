"""A run as a film: its agents play in turn, beside the growing curve."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from snakelab.api.sweeps import is_sweep
from snakelab.errors import InputError, require_kind, require_range
from snakelab.files import PathLike, as_path, output_path, replacing
from snakelab.game import MAX_SEED
from snakelab.render.film import Scene, frames_of
from snakelab.render.stage import COLOURS, Stage, Titles
from snakelab.render.video import kinds, writer_for
from snakelab.runs.milestones import read_story
from snakelab.training.run import open_run
from snakelab.training.trainer import Recipe

__all__ = ["Film", "film", "kinds"]

SCENES, MAX_SCENES = 6, 30
_METHODS = {
    "genetic": "evolution",
    "cma": "evolution, with CMA-ES",
    "q-learning": "Q-learning",
    "dqn": "deep Q-learning",
    "ppo": "PPO",
}


class Film(NamedTuple):
    path: Path
    scenes: list[Scene]

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.path}:", *map(str, self.scenes)])


def film(
    run: PathLike,
    out: PathLike,
    *,
    at: Sequence[int] | None = None,
    scenes: int | None = None,
    seed: int = 0,
    force: bool = False,
) -> Film:
    """Write a .gif or an .mp4 in which a run's best agents play in turn, while its learning curve grows.

    By default up to six `scenes` lead from the first round to the champion. `at` names them instead, in the
    generations, episodes or steps that the trainer counts, and each is the nearest round that the run has kept.
    Each shows its median game, of the first few that `evaluate` would play with this `seed`.
    """
    folder, path = as_path(run), as_path(out)
    write = writer_for(path, COLOURS)
    output_path(path, force)
    require_range("The seed", seed, 0, MAX_SEED)
    count = _count(at, scenes)
    if is_sweep(folder):
        raise InputError(f"{folder} is a sweep. Give one of the runs in it.")
    opened = open_run(folder)
    recipe = opened.recipe
    story = read_story(opened.folder, recipe.unit, count, at or ())
    stage = Stage(recipe.board, _titles(recipe, story.milestones[-1].agent.assist, seed), story.rows, recipe.unit)
    played = [Scene.play(milestone, recipe.unit, recipe.world, seed) for milestone in story.milestones]
    with replacing(path) as file:
        write(file, frames_of(played, stage))
    return Film(path, played)


def _count(at: Sequence[int] | None, scenes: int | None) -> int:
    if at is not None:
        if scenes is not None:
            raise InputError("Give --at or --scenes, not both.")
        require_kind(at, list | tuple | range, "at is a list of generations, episodes or steps")
    count = len(at) if at is not None else SCENES if scenes is None else scenes
    require_range("The number of scenes", count, 1, MAX_SCENES)
    for spent in at or ():
        require_range("A generation, episode or step", spent, 1, 10**15)
    return count


def _titles(recipe: Recipe, assist: str, seed: int) -> Titles:
    method, validation = _METHODS.get(recipe.kind), recipe.validation
    boards = len({world.board for world, _ in recipe.mix(1)})
    facts = [
        f"{recipe.name[:40]} on {recipe.board}" + f", one of {boards} boards that it trains on" * (boards > 1),
        *["drawn as 2-D slices"] * (recipe.board.dimensions > 2),
        f"assist: {assist}",
        f"rules {recipe.rules}",
    ]
    games = f"{validation.games:,} validation game{'s' * (validation.games > 1)}"
    limit = f" of up to {validation.max_steps:,} steps" * bool(validation.max_steps)
    return Titles(
        f"A snake learns by {method}" if method else "A snake learns",
        "  ·  ".join(facts),
        f"Score is food eaten. The curve and the averages are of {games}{limit}. "
        f"The games shown are fresh ones, with seed {seed}.",
    )

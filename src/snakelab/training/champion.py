"""Validation, and the champion that it chooses."""

from dataclasses import replace

import numpy as np

from snakelab.agents import BUILT_IN_PREFIX, Agent, built_in_names, encode_agent
from snakelab.arena.arena import Arena
from snakelab.files import write_bytes
from snakelab.game import Ending, Purpose, series
from snakelab.runs.folder import RunFolder
from snakelab.settings import Settings
from snakelab.training.trainer import Recipe


class Champion(Settings):
    """The best so far on the validation games: by merit, and then by the fewest steps."""

    mean_score: float
    merit: float  # the mean score, with a win counting double
    mean_steps: float
    spent: dict[str, int]

    def beats(self, other: "Champion | None") -> bool:
        return other is None or (self.merit, -self.mean_steps) > (other.merit, -other.mean_steps)

    def agent(self, recipe: Recipe, blank: Agent, genes: np.ndarray) -> Agent:
        origin = {"recipe": recipe.name, "seed": recipe.seed, **self.spent, "validation_score": self.mean_score}
        return replace(blank.with_genes(genes), origin=origin)


def validate(recipe: Recipe, arena: Arena, genes: np.ndarray, spent: dict[str, int]) -> tuple[Champion, float]:
    """Merit counts every board alike. The other figures, and the win rate, are of the recipe's own board."""
    merits, played = [], []
    for world, count in recipe.mix(recipe.validation.games):
        limited = world.within(recipe.validation.max_steps) if recipe.validation.max_steps else world
        games = arena.play(series(recipe.seed, Purpose.VALIDATION), count, world=limited, genomes=genes[None])
        merit = (games.scores * (1 + (games.endings == Ending.WON))).mean()
        merits.append(merit * (recipe.board.cells / world.board.cells))
        played.append(games)
    own = played[0]
    contender = Champion(mean_score=own.scores.mean(), merit=np.mean(merits), mean_steps=own.steps.mean(), spent=spent)
    return contender, float((own.endings == Ending.WON).mean())


def save_champion(folder: RunFolder, recipe: Recipe, agent: Agent, attachment: bytes, unchanged: bool) -> None:
    """It holds its recipe if that alone makes it again: one `unchanged` on the way, and begun from nobody's file."""
    if unchanged and recipe.start_from.removeprefix(BUILT_IN_PREFIX) in ("", *built_in_names()):
        agent.origin["settings"] = recipe.model_dump(mode="json", exclude_none=True)
    for name, data in {folder.best.name: encode_agent(agent), **recipe.champion_files(agent, attachment)}.items():
        write_bytes(folder.path / name, data)

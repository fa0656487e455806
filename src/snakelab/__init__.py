"""A laboratory for Snake AI.

Names are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

if TYPE_CHECKING:
    from snakelab.agents.agent import Agent as Agent
    from snakelab.agents.file import save_agent as save_agent
    from snakelab.api.code import load_code as load_code
    from snakelab.api.conversion import export as export
    from snakelab.api.conversion import import_agent as import_agent
    from snakelab.api.evaluation import compare as compare
    from snakelab.api.evaluation import evaluate as evaluate
    from snakelab.api.loading import load as load
    from snakelab.api.sweeps import Sweep as Sweep
    from snakelab.api.sweeps import open_sweep as open_sweep
    from snakelab.api.sweeps import resume_sweep as resume_sweep
    from snakelab.api.sweeps import sweep as sweep
    from snakelab.api.training import Run as Run
    from snakelab.api.training import open_run as open_run
    from snakelab.api.training import resume as resume
    from snakelab.api.training import train as train
    from snakelab.arena.report import Report as Report
    from snakelab.envs.sb3 import sb3_env as sb3_env
    from snakelab.errors import InputError as InputError
    from snakelab.game.record import read_record as read_record
    from snakelab.senses.custom import sense as sense
    from snakelab.senses.game import Game as Game
    from snakelab.training.evolution.fitness import fitness as fitness

_HOMES = {
    "Agent": "agents.agent",
    "Game": "senses.game",
    "InputError": "errors",
    "Report": "arena.report",
    "Run": "api.training",
    "Sweep": "api.sweeps",
    "compare": "api.evaluation",
    "evaluate": "api.evaluation",
    "export": "api.conversion",
    "fitness": "training.evolution.fitness",
    "import_agent": "api.conversion",
    "load": "api.loading",
    "load_code": "api.code",
    "open_run": "api.training",
    "open_sweep": "api.sweeps",
    "read_record": "game.record",
    "resume": "api.training",
    "resume_sweep": "api.sweeps",
    "save_agent": "agents.file",
    "sb3_env": "envs.sb3",
    "sense": "senses.custom",
    "sweep": "api.sweeps",
    "train": "api.training",
}
__all__ = sorted(_HOMES.keys() - {"sb3_env"})  # That one needs an extra.


def _register(gymnasium: Any) -> None:
    gymnasium.register(
        "snakelab/Snake-v0",
        entry_point="snakelab.envs.single:SnakeEnv",
        vector_entry_point="snakelab.envs.vector:SnakeVectorEnv",
        order_enforce=False,  # It checks that itself, and each wrapper costs a tenth of a step.
        disable_env_checker=True,
    )


register_post_import_hook(_register, "gymnasium")  # Now, or whenever Gymnasium is imported.


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'snakelab' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"snakelab.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

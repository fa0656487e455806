"""A laboratory for Snake AI.

Its names are listed in __init__.pyi and imported on first use, so that the command line starts at once.
"""

from typing import Any

import lazy_loader
from wrapt import register_post_import_hook

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in __all__ if name != "sb3_env"]  # That one needs an extra.


def _register(gymnasium: Any) -> None:
    gymnasium.register(
        "snakelab/Snake-v0",
        entry_point="snakelab.envs.single:SnakeEnv",
        vector_entry_point="snakelab.envs.vector:SnakeVectorEnv",
        order_enforce=False,  # It checks that itself, and each wrapper costs a tenth of a step.
        disable_env_checker=True,
    )


register_post_import_hook(_register, "gymnasium")  # Now, or whenever Gymnasium is imported.

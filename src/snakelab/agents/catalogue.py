"""The agents that come with snakelab: programs, and the trained agents in shipped/."""

import os
import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from snakelab import agents
from snakelab.agents.agent import Agent
from snakelab.agents.file import decode_agent
from snakelab.errors import InputError, require_known
from snakelab.files import PathLike, quoted

BUILT_IN_PREFIX = "built-in:"
_SHIPPED = Path(__file__).parent / "shipped"


@cache
def _programs() -> dict[str, Agent]:
    names = (found.name for found in pkgutil.iter_modules(agents.__path__) if not found.ispkg)
    modules = (import_module(f"{agents.__name__}.{name}") for name in names)
    return {module.AGENT.name: module.AGENT for module in modules if hasattr(module, "AGENT")}


@cache
def built_in_names() -> list[str]:
    return [*_programs(), *sorted(file.stem for file in _SHIPPED.glob("*.safetensors"))]


def built_in_name(source: object) -> str | None:
    """The built-in agent that a user means by `source`, if any. A name that is also a file or a run is refused."""
    if not isinstance(source, str):
        return None
    if source.startswith(BUILT_IN_PREFIX):
        require_known("built-in agent", [source.removeprefix(BUILT_IN_PREFIX)], built_in_names())
        return source.removeprefix(BUILT_IN_PREFIX)
    if source in built_in_names() and (Path(source).is_file() or Path(source, "recipe.toml").is_file()):
        yours, ours = quoted(f"./{source}"), quoted(BUILT_IN_PREFIX + source)
        kind = "file" if Path(source).is_file() else "run folder"
        raise InputError(f"'{source}' is both a built-in agent and a {kind} here. Write {ours} or {yours}")
    return source if source in built_in_names() else None


def agent_name(source: PathLike) -> str:
    """Text that stands for the same agent as `source` does, which for a path is never a built-in one."""
    text = os.fspath(source)
    return f"./{text}" if text in built_in_names() and not isinstance(source, str) else text


@cache
def built_in_agent(name: str) -> Agent:
    if name in _programs():
        return _programs()[name]
    agent = decode_agent((_SHIPPED / f"{name}.safetensors").read_bytes(), name)
    others = len(agent.origin["settings"]["trainer"].get("boards", ()))
    boards = f"{agent.world.board}" + f" and {others} more boards" * bool(others)
    made = f"Trained by the recipe {agent.origin['recipe']} on {boards}, with seed {agent.origin['seed']}."
    return replace(agent, summary=made)

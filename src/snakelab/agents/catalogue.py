"""The agents that come with snakelab: programs, and the trained agents in shipped/."""

import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from snakelab import agents
from snakelab.agents.agent import Agent
from snakelab.agents.file import decode_agent

_SHIPPED = Path(__file__).parent / "shipped"


@cache
def _programs() -> dict[str, Agent]:
    modules = (import_module(f"{agents.__name__}.{found.name}") for found in pkgutil.iter_modules(agents.__path__))
    return {module.AGENT.name: module.AGENT for module in modules if hasattr(module, "AGENT")}


@cache
def built_in_names() -> list[str]:
    return [*_programs(), *sorted(file.stem for file in _SHIPPED.glob("*.safetensors"))]


@cache
def built_in_agent(name: str) -> Agent:
    if name in _programs():
        return _programs()[name]
    agent = decode_agent((_SHIPPED / f"{name}.safetensors").read_bytes(), name)
    made = f"Trained by the recipe {agent.origin['recipe']} on {agent.world.board}, with seed {agent.origin['seed']}."
    return replace(agent, summary=made)

"""The agent file. It names its decider by the module of this folder that stores and restores that kind."""

import pkgutil
from importlib import import_module
from typing import Any, Literal

from snakelab import agents
from snakelab.agents.agent import Agent
from snakelab.agents.fingerprint import Fingerprint
from snakelab.agents.moves import Moves
from snakelab.agents.rewards import Critic
from snakelab.errors import InputError, blaming, require_kind
from snakelab.files import PathLike, output_path, write_bytes
from snakelab.game import Board, Rules, World
from snakelab.senses.sense import Assist
from snakelab.settings import Settings
from snakelab.tensors import pack, unpack
from snakelab.versions import upgraded, version_of


class _Description(Settings):
    format: int
    kind: Literal["agent"]
    sense: str
    decider: str
    moves: Moves
    board: Board
    rules: Rules
    assist: Assist  # for readers of the file: snakelab works it out from the sense and the moves
    origin: dict[str, Any]
    fingerprint: Fingerprint | None = None
    critic: Critic | None = None


def encode_agent(agent: Agent) -> bytes:
    agent.require_no_search()
    with blaming(agent.name):
        settings, tensors = agent.decider.store()
    kind = type(agent.decider).__module__.rpartition(".")[2]
    names = "sense", "moves", "assist", "origin", "fingerprint", "critic"
    own = {name: getattr(agent, name) for name in names} | vars(agent.world)
    description = _Description.model_construct(format=version_of("agent"), kind="agent", decider=kind, **own)
    return pack(description.model_dump(mode="json") | {kind: settings}, tensors)


def decode_agent(data: bytes, name: str) -> Agent:
    header, tensors = unpack(data, name)
    if header.get("kind") == "checkpoint":
        raise InputError(f"{name} is a checkpoint, not an agent. Give its run folder instead.")
    header = upgraded("agent", header, name)
    settings = header.pop(str(header.get("decider")), {})
    found = _Description.parse(header, name)
    with blaming(name):
        listed = found.decider in (each.name for each in pkgutil.iter_modules(agents.__path__))
        if not (listed and hasattr(module := import_module(f"{agents.__name__}.{found.decider}"), "restore")):
            raise InputError(f"Its decider is {found.decider[:60]!r}, which this snakelab doesn't have.")
        world = World(found.board, found.rules)
        return Agent(
            name,
            module.restore(settings, tensors),
            found.sense,
            found.moves,
            world,
            origin=found.origin,
            fingerprint=found.fingerprint,
            critic=found.critic,
        )


def save_agent(agent: Agent, path: PathLike, *, force: bool = False) -> None:
    """Write an agent file, which `load` reads back. It replaces another only with `force`."""
    require_kind(agent, Agent, "Only an agent with weights can be saved, such as a run's champion")
    write_bytes(output_path(path, force), encode_agent(agent.with_fingerprint()))

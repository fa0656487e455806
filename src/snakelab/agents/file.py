"""The agent file."""

from pathlib import Path
from typing import Any, Literal

from snakelab.agents.agent import Agent
from snakelab.agents.moves import Moves
from snakelab.agents.network import Layout, Network
from snakelab.errors import InputError, blaming
from snakelab.files import PathLike, write_bytes
from snakelab.game.board import Board
from snakelab.game.rules import Rules
from snakelab.game.world import World
from snakelab.senses.sense import Assist
from snakelab.settings import Format, Settings
from snakelab.tensors import pack, unpack


class _Description(Settings):
    format: Format
    kind: Literal["agent"]
    sense: str
    network: Layout
    moves: Moves
    board: Board
    rules: Rules
    assist: Assist  # for readers of the file: snakelab works it out from the sense and the moves
    origin: dict[str, Any]


def encode_agent(agent: Agent) -> bytes:
    network = agent.decider
    if not isinstance(network, Network) or agent.sense is None:
        raise InputError(f"{agent.name} is built in, and has no weights to save.")
    description = _Description.model_construct(
        format=1,
        kind="agent",
        sense=agent.sense,
        network=network.layout,
        moves=agent.moves,
        board=agent.world.board,
        rules=agent.world.rules,
        assist=agent.assist,
        origin=agent.origin,
    )
    return pack(description.model_dump(mode="json"), network.layout.split(network.genes))


def decode_agent(data: bytes, name: str) -> Agent:
    header, tensors = unpack(data, name)
    if header.get("kind") == "checkpoint":
        raise InputError(f"{name} is a checkpoint, not an agent. Give its run folder instead.")
    found = _Description.parse(header, name)
    with blaming(name):
        network = Network(found.network, found.network.join(tensors))
        return Agent(name, network, found.sense, found.moves, World(found.board, found.rules), origin=found.origin)


def save_agent(agent: Agent, path: PathLike) -> None:
    """Write an agent file, which `load` reads back."""
    write_bytes(Path(path), encode_agent(agent))

"""The agent file."""

from pathlib import Path
from typing import Any, Literal

import numpy as np

from snakelab.agents.agent import Agent
from snakelab.agents.moves import Moves
from snakelab.agents.network import Layout, Network
from snakelab.agents.table import Table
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
    network: Layout | None  # None for a table
    moves: Moves
    board: Board
    rules: Rules
    assist: Assist  # for readers of the file: snakelab works it out from the sense and the moves
    origin: dict[str, Any]


def encode_agent(agent: Agent) -> bytes:
    decider = agent.decider
    if not isinstance(decider, Network | Table) or agent.sense is None:
        raise InputError(f"{agent.name} is built in, and has no weights to save.")
    description = _Description.model_construct(
        format=1,
        kind="agent",
        sense=agent.sense,
        network=decider.layout if isinstance(decider, Network) else None,
        moves=agent.moves,
        board=agent.world.board,
        rules=agent.world.rules,
        assist=agent.assist,
        origin=agent.origin,
    )
    tensors = decider.layout.split(decider.genes) if isinstance(decider, Network) else {"table": decider.rows}
    return pack(description.model_dump(mode="json"), tensors)


def decode_agent(data: bytes, name: str) -> Agent:
    header, tensors = unpack(data, name)
    if header.get("kind") == "checkpoint":
        raise InputError(f"{name} is a checkpoint, not an agent. Give its run folder instead.")
    found = _Description.parse(header, name)
    with blaming(name):
        layout = found.network
        decider = (
            Network(layout, layout.join(tensors)) if layout else Table(tensors.get("table", np.empty(0)).astype(float))
        )
        return Agent(name, decider, found.sense, found.moves, World(found.board, found.rules), origin=found.origin)


def save_agent(agent: Agent, path: PathLike) -> None:
    """Write an agent file, which `load` reads back."""
    write_bytes(Path(path), encode_agent(agent))

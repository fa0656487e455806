"""An agent as an ONNX file. Ours say in their metadata what they see and where they play."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import Field

from snakelab.agents import Agent, Fingerprint, Moves, Onnx, graph_in, seen_by
from snakelab.errors import InputError, UnnamedSenseError, blaming
from snakelab.files import parse_json
from snakelab.formats.sb3_zip import Hints
from snakelab.game import Board, Rules, World
from snakelab.senses.catalogue import find_sense
from snakelab.senses.sense import Assist, Sense
from snakelab.settings import Settings
from snakelab.versions import upgraded, version_of

_KEY = "snakelab"


class _Description(Settings):
    format: int
    sense: str
    moves: Moves | None = None
    per_move: bool = False
    board: Board | None = None
    rules: Rules = Field(default_factory=Rules)
    assist: Assist | None = None  # for readers of the file: snakelab works it out from the sense and the moves
    origin: dict[str, Any] = Field(default_factory=dict)
    fingerprint: Fingerprint | None = None


def looks_like(data: bytes) -> bool:
    return data.startswith(b"\x08")  # The tag of the format's version, which every writer puts first.


def read(data: bytes, name: str, hints: Hints) -> Agent:
    from snakelab.agents.runtime.batches import declared_shape
    from snakelab.agents.runtime.reading import parse

    graph, metadata = graph_in(data).graph, {each.key: each.value for each in parse(data).metadata_props}
    if _KEY in metadata:
        told = _Description.parse(upgraded("model", parse_json(metadata[_KEY], "Its metadata"), "It"), "Its metadata")
    elif hints.sense:
        told = _Description(format=version_of("model"), sense=hints.sense)
    else:
        raise UnnamedSenseError(
            "It doesn't say what it sees. Name its sense with --sense, and --code if that is your own. If it didn't "
            "learn in snakelab's environment, name the move of each output too, like --moves up,right,down,left. "
            "For the lab, give these once to `snakelab import`, and load the file that it writes."
        )
    widths = {declared_shape(each)[-1:] for each in graph.output}
    moves = told.moves or hints.moves or Moves(relative=(3,) in widths and (4,) not in widths)
    board = told.board or hints.board or _board(data, find_sense(hints.sense or told.sense, moves.relative))
    decider, world = Onnx(data, told.per_move), World(board, told.rules)
    return Agent(name, decider, told.sense, moves, world, origin=told.origin, fingerprint=told.fingerprint)


def _board(data: bytes, sense: Sense) -> Board:
    """The usual one, unless the input has the sides of another."""
    from snakelab.agents.runtime.batches import arrangement, declared_shape

    declared = declared_shape(graph_in(data).graph.input[0])
    for shape in _board_shapes(declared):
        with suppress(InputError):
            board = Board.parse({"shape": shape})
            if arrangement(declared, seen_by(sense, board)):
                return board
    return Board()


def _board_shapes(declared: tuple[int | None, ...]) -> Iterator[tuple[int | None, ...]]:
    """After the batch, an axis of channels may come first or last."""
    yield from (Board().shape, declared[2:], declared[1:-1]) if len(declared) > 3 else (Board().shape,)
    yield declared[1:]


def write(agent: Agent) -> bytes:
    from snakelab.agents.runtime.reading import parse

    from snakelab.formats.onnx_graphs import model_of  # isort: skip (The first says what to install.)

    agent.require_no_search()
    agent.require_fit(agent.world.board)
    agent, decider = agent.with_fingerprint(), agent.decider
    with blaming(agent.name):
        model = parse(decider.data) if isinstance(decider, Onnx) else model_of(agent)
    own = {name: getattr(agent, name) for name in ("sense", "moves", "assist", "origin", "fingerprint")}
    told = _Description(format=version_of("model"), per_move=decider.reads_rows, **own, **vars(agent.world))
    others = {each.key: each.value for each in model.metadata_props}
    del model.metadata_props[:]
    for key, value in (others | {_KEY: json.dumps(told.model_dump(mode="json"))}).items():
        model.metadata_props.add(key=key, value=value)
    return model.SerializeToString()

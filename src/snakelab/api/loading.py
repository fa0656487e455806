"""Whatever a user calls an agent: a file, a run folder, a bot, a built-in name, a pasted line or a function."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, TypeGuard, Unpack, cast

from snakelab.agents import (
    Agent,
    Moves,
    Population,
    built_in_agent,
    built_in_name,
    built_in_names,
    function_agent,
    read_bot,
    split_bot,
    takes_game,
)
from snakelab.errors import InputError, UnnamedSenseError, require_kind, require_known, unknown
from snakelab.files import PathLike, read_bytes
from snakelab.formats import scorer_text
from snakelab.formats.catalogue import decode
from snakelab.formats.sb3_zip import Hints
from snakelab.game import Board, BoardLike, World, WorldOptions
from snakelab.runs.folder import RunFolder
from snakelab.senses.catalogue import find_sense

AgentLike = Agent | PathLike | Callable[..., Any]


class LoadOptions(TypedDict, total=False):
    """What a model or a function doesn't say of itself."""

    sense: str | None
    moves: str | Sequence[str] | None  # of each output, like "up,right,down,left" or "ahead,right,left"
    board: BoardLike | None  # that a model of the whole board learned on
    relative: bool  # for a function, these two are an environment's options
    flat: bool


def load(source: AgentLike, **options: Unpack[LoadOptions]) -> Agent:
    """An agent, from its file, a run folder, a bot, a built-in name, another project's file or line, or a function.

    A function is given the game; or with `sense`, batches of observations. For a network, `sense` and `moves` replace
    any that its file has.
    """
    hints = _hints(options)
    if callable(source):
        if hints.moves and not hints.sense:
            raise InputError("A function that is given the game returns a move itself, and takes no order of moves.")
        moves = hints.moves or Moves.parse({"relative": options.get("relative", False)})
        return function_agent(source, hints.sense, moves, options.get("flat", True))
    if isinstance(source, Agent):
        agent = source
    elif name := built_in_name(source):
        agent = built_in_agent(name)
    elif split_bot(source):
        agent = read_bot(source).load()
    elif is_folder(source):
        agent = RunFolder.open(Path(source)).read_champion()
    else:
        agent = _read(source, hints).champion
    return _as_named(agent, hints)


def load_population(source: AgentLike, **options: Unpack[LoadOptions]) -> Population:
    """All the networks that `source` holds, with its champion first."""
    hints = _hints(options)
    if split_bot(source):  # A recipe may name it, and a recipe never runs code.
        raise InputError(f"{source} is a bot, and has no weights.")
    if isinstance(source, Agent) or callable(source) or built_in_name(source):
        return Population.of(load(source, **options))
    population = RunFolder.open(Path(source)).read_population() if is_folder(source) else _read(source, hints)
    return replace(population, champion=_as_named(population.champion, hints))


def load_together(sources: Sequence[AgentLike], **options: Unpack[LoadOptions]) -> list[Agent]:
    """A sense or moves that are given go to the agents that need them: models and functions that have none.

    If none does, they go to those with a sense of that name, or to all with a sense if that is the same for all.
    """
    sense = options.get("sense")
    if len(sources) == 1 or not (sense or options.get("moves")):
        return [load(source, **options) for source in sources]
    own = [_on_its_own(source, options) for source in sources]
    takers = [agent is None for agent in own]
    if not any(takers):
        senses = {agent.sense for agent in own if agent and agent.sense}
        takers = [bool(agent and agent.sense and (agent.sense == sense or len(senses) == 1)) for agent in own]
    if not any(takers):
        raise InputError("None of these agents needs to be given a sense or moves. To change one's, import it first.")
    return [
        agent if agent and not takes else load(source, **options)
        for source, agent, takes in zip(sources, own, takers, strict=True)
    ]


def load_as_it_is(source: AgentLike, **options: Unpack[LoadOptions]) -> Agent:
    """The sense that is given goes only to a model or a function that has none."""
    return _on_its_own(source, options) or load(source, **options)


def with_search(agents: list[Agent], depth: int) -> list[Agent]:
    """Those that can't search play as they are, unless none can."""
    able = [agent for agent in agents if agent.can_search] or agents
    return [agent.with_search(depth) if depth and agent in able else agent for agent in agents]


def _on_its_own(source: AgentLike, options: LoadOptions) -> Agent | None:
    """None for one that has to be given a sense."""
    if callable(source) and options.get("sense") and not takes_game(source):
        return None
    try:
        return load(source, board=options.get("board"))
    except UnnamedSenseError:
        return None


def _hints(options: LoadOptions) -> Hints:
    require_known("option", options, LoadOptions.__annotations__)
    sense, moves, board = options.get("sense"), options.get("moves"), options.get("board")
    return Hints(
        sense=None if sense is None else find_sense(sense).name,
        moves=None if moves is None else Moves.named(moves),
        board=None if board is None else World().but(board=board).board,
    )


def _as_named(agent: Agent, hints: Hints) -> Agent:
    if agent.sense is None and (hints.sense or hints.moves):
        raise InputError(f"{agent.name} reads the board itself, and takes no sense or moves.")
    if hints.moves:
        agent = replace(agent, moves=hints.moves.model_copy(update={"exclude": agent.moves.exclude}))
    return replace(agent, sense=hints.sense, fingerprint=None) if hints.sense else agent


def is_folder(source: AgentLike) -> TypeGuard[PathLike]:
    named = isinstance(source, str | os.PathLike) and not built_in_name(source)
    return named and os.path.isdir(cast(PathLike, source))  # noqa: PTH112 (Path.is_dir raises on a pasted line that is too long for a name.)


def _read(source: PathLike, hints: Hints) -> Population:
    require_kind(source, str | os.PathLike, "An agent is a name, a file, a run, an Agent or a function")
    text = os.fspath(source)
    if not os.path.exists(text):  # noqa: PTH110
        if scorer_text.looks_like(text) or text.lstrip().startswith("{"):
            return decode(text.encode(errors="replace"), "the pasted network")
        if not Path(text).suffix and len(Path(text).parts) < 2:
            raise unknown("agent", text, built_in_names(), "A file or a run folder will do too.")
    return decode(read_bytes(Path(text)), text, hints)


def asked_board(options: WorldOptions) -> Board | None:
    """The board that these options name, if they do."""
    asked = World().but(board=options.get("board"), map=options.get("map"), wrap=options.get("wrap"))
    return None if options.get("board") is None and options.get("map") is None else asked.board

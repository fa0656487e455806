"""Stable-Baselines3's zip of an MlpPolicy, as mbrenn07/ouroboros saves it. Its pickles are never loaded."""

import io
import json
import math
import re
import zipfile
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from snakelab.agents import MAX_GENES, ActivationName, Agent, Layer, Layout, Moves, Network, decode_agent, encode_agent
from snakelab.errors import InputError, UnnamedSenseError
from snakelab.formats.archive import read_member
from snakelab.formats.sb3_spaces import Spaces, read_spaces
from snakelab.formats.torch_weights import read_state_dict
from snakelab.game import MOVE_NAMES, Board, World
from snakelab.senses.catalogue import find_sense

WEIGHTS = "policy.pth"
_OURS = "snakelab.safetensors"  # the same agent with its sense, board and rules, in a zip that snakelab saved
_ACTIVATIONS: dict[str, ActivationName] = {"Tanh": "tanh", "ReLU": "relu"}
_FLATTEN = "stable_baselines3.common.torch_layers.FlattenExtractor"
_EXAMPLE = "--moves up,right,down,left"
_ACTOR = re.compile(r"(mlp_extractor\.(?:shared|policy)_net\.\d+|action_net|q_net\.q_net\.\d+)\.weight")
_KNOWN = re.compile(r"(mlp_extractor\.\w+_net\.\d+|action_net|value_net|q_net(_target)?\.q_net\.\d+)\.(weight|bias)")


class Hints(NamedTuple):
    """What a model's owner says of it."""

    sense: str | None = None
    moves: Moves | None = None
    board: Board | None = None


NO_HINTS = Hints()


def actor_names(tensors: Mapping[str, np.ndarray]) -> list[str]:
    """The layers of a policy's state dict that choose a move, in order."""
    return [found[1] for name in tensors if (found := _ACTOR.fullmatch(name))]


def actor_of(tensors: Mapping[str, np.ndarray], activation: ActivationName) -> Network:
    names = actor_names(tensors)
    stranger = next((name for name in tensors if not _KNOWN.fullmatch(name)), None)
    if stranger or not names or any(tensors[f"{name}.weight"].ndim != 2 for name in names):
        raise InputError(f"Only a plain MlpPolicy with discrete actions can be played, and this has '{stranger}'.")
    sizes = [tensors[f"{name}.weight"].shape for name in names]
    hidden = [Layer(units=units, activation=activation) for units, _ in sizes[:-1]]
    layout = Layout(inputs=sizes[0][1], layers=(*hidden, Layer(units=sizes[-1][0])))
    parts = {f"{n}.{part}": tensors[f"{name}.{part}"] for n, name in enumerate(names) for part in ("weight", "bias")}
    return Network(layout, layout.join(parts))


def _network(tensors: Mapping[str, np.ndarray], data: Mapping[str, Any]) -> Network:
    module, options = str(data["policy_class"].get("__module__")), data.get("policy_kwargs", {})
    if not re.match(r"stable_baselines3\.(common|dqn)\.|sb3_contrib\.common\.maskable\.", module):
        raise InputError(
            f"Only the MlpPolicy of PPO, A2C, DQN or MaskablePPO can be played, not one from {module[:80]}."
        )
    extractor = str(options.get("features_extractor_class", _FLATTEN))
    if _FLATTEN not in extractor:
        raise InputError(f"It has its own features extractor, {extractor[:100]}, whose code is not in the zip.")
    chosen = str(options.get("activation_fn", "ReLU" if ".dqn." in module else "Tanh"))
    activation = re.findall(r"\w+", chosen)[-1]
    if activation not in _ACTIVATIONS or ("activation_fn" in options and "torch.nn." not in chosen):
        raise InputError(
            f"Its activation is {chosen[:100]}, and snakelab plays PyTorch's {' and '.join(_ACTIVATIONS)}."
        )
    return actor_of(tensors, _ACTIVATIONS[activation])


def _board(spaces: Spaces, sense: str, hints: Hints) -> Board:
    if spaces.board or not (sense == "grid" and (spaces.is_our_grid or spaces.is_ouroboros)):
        return spaces.board or hints.board or Board()
    shapes = spaces.grid_shapes()
    if hints.board and (len(shapes) != 1 or hints.board.shape == shapes[0]):
        return hints.board
    if len(shapes) != 1:
        names = ", ".join("x".join(map(str, shape)) for shape in shapes) or "none"
        raise InputError(
            f"It sees a grid of {spaces.inputs:,} cells, and doesn't say of which board ({names}). Give --board."
        )
    return Board.parse({"shape": shapes[0]})


def read(archive: zipfile.ZipFile, name: str, hints: Hints) -> Agent:
    """A zip says only how many numbers it sees and their bounds. Whatever those leave open, its owner has to name."""
    if _OURS in archive.namelist():
        return decode_agent(read_member(archive, _OURS), name)
    data = json.loads(read_member(archive, "data", 2**26))
    tensors = read_state_dict(read_member(archive, WEIGHTS), 3 * MAX_GENES)
    spaces, network = read_spaces(data), _network(tensors, data)
    low, high = spaces.bounds
    sees = f"It sees {spaces.inputs:,} numbers from {low:g} to {high:g}"
    if not (hints.sense or spaces.is_ouroboros or spaces.is_our_grid):
        raise UnnamedSenseError(
            f"{sees}, and doesn't say what they mean. Name its sense with --sense, and --code if that is your own. "
            f"If it didn't learn in snakelab's environment, name the move of each output too, like {_EXAMPLE}"
        )
    sense = find_sense(hints.sense or "grid")
    board = _board(spaces, sense.name, hints)
    bounds = sense.fit(board).bounds
    if spaces.bounds != bounds and not (sense.name == "grid" and spaces.is_ouroboros):
        if not sense.users and math.isfinite(high - low):
            raise InputError(f"{sees}, and the sense '{sense.name}' gives them from {bounds[0]:g} to {bounds[1]:g}.")
        if not hints.moves and spaces.actions <= len(MOVE_NAMES):
            raise InputError(
                f"It didn't learn in snakelab's environment, so name the move of each output, like {_EXAMPLE}"
            )
    exclude = "fatal" if "maskable" in data["policy_class"]["__module__"] else "nothing"
    return Agent(name, network, sense.name, Moves(relative=spaces.actions == 3, exclude=exclude), World(board))


def with_agent(data: bytes, agent: Agent) -> bytes:
    """The library's zip, with the agent file added. The library ignores it, and drops it when it saves again."""
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(_OURS, encode_agent(agent))
    return file.getvalue()

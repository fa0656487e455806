"""Stable-Baselines3's zip of an MlpPolicy, as mbrenn07/ouroboros saves it. Its pickles are never loaded."""

import io
import json
import re
import zipfile
from collections.abc import Mapping

import numpy as np

from snakelab.agents import MAX_GENES, ActivationName, Agent, Layer, Layout, Moves, Network, decode_agent, encode_agent
from snakelab.errors import InputError
from snakelab.formats.archive import read_member
from snakelab.formats.torch_weights import read_state_dict
from snakelab.game import MAX_CELLS, MAX_DIMENSIONS, Board, World

WEIGHTS = "policy.pth"
_OURS = "snakelab.safetensors"  # the same agent with its sense, board and rules, in a zip that snakelab saved
_ACTIVATIONS: dict[str, ActivationName] = {"Tanh": "tanh", "ReLU": "relu"}
_ACTOR = re.compile(r"(mlp_extractor\.(?:shared|policy)_net\.\d+|action_net|q_net\.q_net\.\d+)\.weight")
_KNOWN = re.compile(r"(mlp_extractor\.\w+_net\.\d+|action_net|value_net|q_net(_target)?\.q_net\.\d+)\.(weight|bias)")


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


def _world(inputs: int, outputs: int) -> World:
    """The cube whose `grid` has this many inputs, if there is one. The file doesn't say what it was trained on."""
    dimensions = max(outputs // 2, 2)
    side = round(inputs ** (1 / dimensions))
    fits = side**dimensions == inputs and side >= 2 and inputs <= MAX_CELLS and dimensions <= MAX_DIMENSIONS
    return World(Board(shape=(side,) * dimensions)) if fits else World()


def read(archive: zipfile.ZipFile, name: str) -> Agent:
    if _OURS in archive.namelist():
        return decode_agent(read_member(archive, _OURS), name)
    data = json.loads(read_member(archive, "data", 2**26))
    tensors = read_state_dict(read_member(archive, WEIGHTS), 3 * MAX_GENES)
    module = str(data["policy_class"].get("__module__"))
    if not re.match(r"stable_baselines3\.(common|dqn)\.|sb3_contrib\.common\.maskable\.", module):
        raise InputError(
            f"Only the MlpPolicy of PPO, A2C, DQN or MaskablePPO can be played, not one from {module[:80]}."
        )
    chosen = str(data.get("policy_kwargs", {}).get("activation_fn", "ReLU" if ".dqn." in module else "Tanh"))
    activation = re.findall(r"\w+", chosen)[-1]
    if activation not in _ACTIVATIONS:
        raise InputError(f"Its activation is {activation[:60]}, and snakelab plays {' and '.join(_ACTIVATIONS)}.")
    network = actor_of(tensors, _ACTIVATIONS[activation])
    moves = Moves(relative=network.layout.outputs == 3, exclude="fatal" if "maskable" in module else "nothing")
    return Agent(name, network, "grid", moves, _world(network.layout.inputs, network.layout.outputs))


def with_agent(data: bytes, agent: Agent) -> bytes:
    """The library's zip, with the agent file added. The library ignores it, and drops it when it saves again."""
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(_OURS, encode_agent(agent))
    return file.getvalue()

"""patrickloeber/snake-ai-pytorch: `model.pth`, the state dict of a network with one hidden layer."""

import zipfile

from snakelab.agents import MAX_GENES, Layout, Moves, Population
from snakelab.errors import InputError, UnnamedSenseError
from snakelab.formats.sb3_zip import Hints
from snakelab.formats.system import System
from snakelab.formats.torch_weights import read_state_dict

SYSTEM = System("tutorial", (24, 32), "tutorial", Moves(order=("ahead", "right", "left"), relative=True))
_INPUTS, _OUTPUTS = 11, 3
_TENSORS = {f"linear{n + 1}.{part}": f"{n}.{part}" for n in range(2) for part in ("weight", "bias")}
_BEFORE_ZIPS = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"  # how PyTorch's older files begin


def looks_like(archive: zipfile.ZipFile) -> bool:
    return any(name.endswith("/data.pkl") for name in archive.namelist())


def refuse_older_format(data: bytes) -> None:
    if data.startswith(_BEFORE_ZIPS):
        raise InputError("It is in the format of PyTorch before 1.6, which isn't read. Save it again in a later one.")


def read(data: bytes, name: str, hints: Hints) -> Population:
    """Of any hidden width. If its owner has changed its inputs or outputs, the hints must say what they mean."""
    tensors = read_state_dict(data, 2 * MAX_GENES)
    if tensors.keys() != _TENSORS.keys():
        raise InputError(
            f"The tutorial's network has {', '.join(_TENSORS)}, and this has {', '.join(tensors)[:200] or 'nothing'}. "
            "Any other PyTorch model can be played as ONNX."
        )
    first, second = tensors["linear1.weight"], tensors["linear2.weight"]
    if first.ndim != 2 or second.ndim != 2:
        raise InputError("Its weights are not matrices.")
    layers = {"units": len(first), "activation": "relu"}, {"units": len(second)}
    layout = Layout.parse({"inputs": first.shape[1], "layers": layers})
    if layout.inputs != _INPUTS and not hints.sense:
        raise UnnamedSenseError(
            f"It sees {layout.inputs:,} numbers, not the tutorial's {_INPUTS}. Name its sense with --sense, and --code "
            "if that is your own."
        )
    if layout.outputs != _OUTPUTS and not hints.moves:
        raise UnnamedSenseError(
            f"It has {layout.outputs:,} outputs, not the tutorial's {_OUTPUTS}. Name the move of each, like --moves "
            "up,right,down,left"
        )
    return SYSTEM.population(name, layout, layout.join({_TENSORS[key]: tensors[key] for key in tensors})[None])

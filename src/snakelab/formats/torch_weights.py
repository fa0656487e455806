"""Reading a PyTorch state dict without PyTorch, and without unpickling it.

The file is a zip of raw arrays and one pickle that describes them. The few pickle instructions that such a
description uses are followed here on plain data. Nothing that it names is ever imported or called.
"""

import math
import pickletools
import zipfile
from typing import Any, NamedTuple

import numpy as np

from snakelab.errors import InputError
from snakelab.formats.archive import opened, read_member

_MAX_DESCRIPTION = 2**18
_STORAGES = {"torch FloatStorage": "<f4", "torch DoubleStorage": "<f8", "torch HalfStorage": "<f2"}
_TENSOR, _DICT = "torch._utils _rebuild_tensor_v2", "collections OrderedDict"
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_ONLY_A_STATE_DICT = "Only a state dict is read, as torch.save(model.state_dict(), FILE) writes it."


class _Tensor(NamedTuple):
    storage: Any
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


def _follow(description: bytes) -> Any:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}

    def take(start: int) -> list[Any]:
        items, stack[start:] = stack[start:], []
        return items

    for instruction, argument, _ in pickletools.genops(description):
        match name := instruction.name:
            case "PROTO" | "STOP" | "BINPERSID":
                pass
            case "GLOBAL" if argument in (_TENSOR, _DICT, *_STORAGES):
                stack.append(argument)
            case "BINUNICODE" | "BININT" | "BININT1" | "BININT2":
                stack.append(argument)
            case "NONE" | "NEWTRUE" | "NEWFALSE" | "EMPTY_TUPLE":
                stack.append(_CONSTANTS[name])
            case "EMPTY_DICT":
                stack.append({})
            case "MARK":
                marks.append(len(stack))
            case "BINPUT" | "LONG_BINPUT":
                memo[argument] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                stack.append(memo[argument])
            case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(take(marks.pop() if name == "TUPLE" else -int(name[-1]))))
            case "REDUCE":
                function, arguments = take(-2)
                stack.append(_Tensor(*arguments[:4]) if function == _TENSOR else {})
            case "SETITEM" | "SETITEMS":
                items = take(-2 if name == "SETITEM" else marks.pop())
                stack[-1].update(pair for pair in zip(items[::2], items[1::2], strict=True) if isinstance(pair[0], str))
            case "BUILD":
                stack.pop()
            case _:
                raise InputError(
                    f"Its weights hold more than float tensors ({name} {str(argument)[:60]}), and were not read. "
                    + _ONLY_A_STATE_DICT
                )
    return stack.pop()


def _array(archive: zipfile.ZipFile, folder: str, tensor: _Tensor) -> np.ndarray:
    _, kind, key, *_ = tensor.storage
    if not (isinstance(kind, str) and isinstance(key, str) and all(type(side) is int for side in tensor.shape)):
        raise ValueError("a tensor's description is malformed")
    data = np.frombuffer(read_member(archive, f"{folder}data/{key}"), _STORAGES[kind])
    array = data[tensor.offset : tensor.offset + math.prod(tensor.shape[:8])].reshape(tensor.shape)
    if tuple(stride // array.itemsize for stride in array.strides) != tensor.strides:
        raise ValueError("a tensor is not contiguous")
    return array


def read_state_dict(data: bytes, most: int) -> dict[str, np.ndarray]:
    """The tensors by name, of which there may be `most` numbers in all."""
    with opened(data) as archive:
        description = next((name for name in archive.namelist() if name.endswith("data.pkl")), "data.pkl")
        described, tensors = _follow(read_member(archive, description, _MAX_DESCRIPTION)), {}
        if not isinstance(described, dict):
            raise InputError(f"It holds no named tensors. {_ONLY_A_STATE_DICT}")
        for name, tensor in described.items():
            if not isinstance(tensor, _Tensor):
                raise InputError(f"Its '{name[:60]}' is not a tensor. {_ONLY_A_STATE_DICT}")
            tensors[name] = _array(archive, description.removesuffix("data.pkl"), tensor).copy()
            most -= archive.getinfo(f"{description.removesuffix('data.pkl')}data/{tensor.storage[2]}").file_size // 4
            if most < 0:
                raise InputError("Its network is past the limit of weights.")
        return tensors

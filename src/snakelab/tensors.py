"""The container of agents and checkpoints: safetensors, with a JSON description in its header."""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from snakelab.errors import InputError

_KEY = "snakelab"


def pack(description: Mapping[str, Any], tensors: Mapping[str, np.ndarray]) -> bytes:
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    return safetensors.numpy.save(contiguous, {_KEY: json.dumps(description)})


def is_packed(data: bytes) -> bool:
    return data[4:9] == b"\0\0\0\0{"  # The header's length is below 4 GB, and the header is a JSON object.


def unpack(data: bytes, source: object) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        tensors = safetensors.numpy.load(data)
        (length,) = struct.unpack_from("<Q", data)
        description = dict(json.loads(json.loads(data[8 : 8 + length])["__metadata__"][_KEY]))
    except safetensors.SafetensorError as error:
        raise InputError(f"{source} is cut off or damaged ({error}).") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{source} is a safetensors file, but not one that snakelab wrote.") from error
    return description, tensors

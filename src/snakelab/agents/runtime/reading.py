"""From an ONNX file's bytes to a plain graph: self-contained, with no functions, loops or random numbers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import onnx
import onnx.inliner

from snakelab.agents.runtime.operators import require_supported
from snakelab.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_NODES = 5000
_MAX_FIELDS, _MAX_DEPTH = 200_000, 40
_VARINT, _DELIMITED, _FIXED_BYTES = 0, 2, {1: 8, 5: 4}  # Protocol Buffers' wire types
_EXTERNAL = "onnx.TensorProto.external_data"
_DAMAGED = "It is cut off or damaged"


@contextmanager
def refusing(fault: str) -> Iterator[None]:
    """Around a call of ONNX or its runtime, whose errors have no common class."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{fault} ({' '.join(str(error).split())[:300]}).") from error


def _varint(data: bytes, at: int, end: int) -> tuple[int, int]:
    """A number, and where it ends."""
    value = 0
    for index, byte in enumerate(data[at : min(at + 10, end)]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise InputError(f"{_DAMAGED}.")


def _fields(data: bytes) -> Iterator[Any]:
    """The declaration of each field in the file, at any depth, or None for one that ONNX doesn't declare."""
    messages = [(onnx.ModelProto.DESCRIPTOR, 0, len(data), 0)]
    while messages:
        message, at, end, depth = messages.pop()
        while at < end:
            tag, at = _varint(data, at, end)
            field, kind = message.fields_by_number.get(tag >> 3 & 2**29 - 1), tag & 7
            if kind in (_VARINT, _DELIMITED):
                value, at = _varint(data, at, end)
                length = value if kind == _DELIMITED else 0
            else:
                length = _FIXED_BYTES.get(kind, end)
            if at + length > end or depth > _MAX_DEPTH:
                raise InputError(f"{_DAMAGED}.")
            if field and field.message_type and kind == _DELIMITED:
                messages.append((field.message_type, at, at + length, depth + 1))
            at += length
            yield field


def parse(data: bytes) -> onnx.ModelProto:
    """The fields are counted first, since two bytes of a file can become hundreds in memory."""
    if len(data) > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // 2**20} MB for an ONNX model.")
    for count, field in enumerate(_fields(data)):
        if count == _MAX_FIELDS:
            raise InputError(f"It has more parts than the limit of {_MAX_FIELDS:,}.")
        if field and field.full_name == _EXTERNAL:
            raise InputError(
                "It points at other files for its weights, and snakelab reads only the one that it is given. "
                "Export it as one file: in PyTorch, with external_data=False."
            )
    with refusing(_DAMAGED):
        model = onnx.load_model_from_string(data)
    if not (model.HasField("graph") and model.opset_import):
        raise InputError(f"{_DAMAGED}.")
    return model


def _require_plain(model: onnx.ModelProto) -> None:
    """Also of the graph as it will be once every call of a function is replaced by that function's nodes."""
    functions = {(each.domain, each.name, each.overload): each for each in model.functions}
    visited = size = 0

    def visit(nodes: Iterable[onnx.NodeProto], depth: int, passed: int) -> None:
        nonlocal visited, size
        for node in nodes:
            visited, own = visited + 1, node.ByteSize()
            size += own + passed * sum(bool(each.ref_attr_name) for each in node.attribute)
            if visited > MAX_NODES or depth > _MAX_DEPTH or size > MAX_BYTES:
                raise InputError(f"Its graph is past the limit of {MAX_NODES:,} nodes or {MAX_BYTES // 2**20} MB.")
            if function := functions.get((node.domain, node.op_type, node.overload)):
                defaults = sum(each.ByteSize() for each in function.attribute_proto)
                visit(function.node, depth + 1, max(passed, own, defaults))
            else:
                require_supported(node)
            if any(each.HasField("g") or each.graphs for each in node.attribute):
                raise InputError("It has a graph inside a node, which snakelab doesn't run.")

    visit(model.graph.node, 0, 0)


def plain_graph(model: onnx.ModelProto) -> onnx.ModelProto:
    """With one input, and none of the file's own claims about the shapes inside."""
    _require_plain(model)
    if model.graph.sparse_initializer:
        raise InputError("It has sparse weights, which snakelab doesn't read.")
    with refusing("It is not a valid ONNX model"):
        onnx.checker.check_model(model)
        graph = (onnx.inliner.inline_local_functions(model) if model.functions else model).graph
    weights = {tensor.name for tensor in graph.initializer}
    inputs = [each for each in graph.input if each.name not in weights]
    if len(inputs) != 1:
        raise InputError(f"It has {len(inputs)} inputs, and needs one: a batch of observations.")
    for node in graph.node:
        require_supported(node)
    versions = [
        each.version
        for each in (*model.opset_import, *(o for f in model.functions for o in f.opset_import))
        if not each.domain
    ]
    if not versions:
        raise InputError("It doesn't say which version of ONNX's operators it uses.")
    plain = onnx.helper.make_graph(graph.node, "model", inputs, graph.output, graph.initializer)
    opset = onnx.helper.make_opsetid("", versions[0])
    return onnx.helper.make_model(plain, opset_imports=[opset], ir_version=max(model.ir_version, 4))

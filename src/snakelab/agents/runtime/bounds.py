"""Proving, before a graph runs, that its memory and its work are within limits whatever it is shown.

Every tensor's shape has to follow from the input's shape alone. ONNX's own inference gives up where a shape is computed
by the graph, as PyTorch's `view` and `expand` are, so those few small values are worked out along the way.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from snakelab.agents.runtime.operators import Shape, scratch_of, work_of
from snakelab.agents.runtime.reading import refusing
from snakelab.agents.runtime.sessions import open_session
from snakelab.errors import InputError

MAX_NUMBERS = 2**26  # in all the tensors of one run together
MAX_WORK = 2**31
_SMALL = 256  # numbers in a value that may be a shape


class Tensor(NamedTuple):
    kind: int  # ONNX's number for the type of its elements
    shape: Shape


def tensors_of(model: onnx.ModelProto, shape: Shape) -> dict[str, Tensor]:
    """Every tensor of a plain graph, given an input of this shape."""
    walk = _Walk(model, shape)
    for node in model.graph.node:
        with refusing(f"Its {node.op_type} doesn't work on an input of {' × '.join(map(str, shape))}"):
            walk.add(node)
    return walk.tensors


class _Walk:
    def __init__(self, model: onnx.ModelProto, shape: Shape) -> None:
        self._model, (given,), weights = model, model.graph.input, model.graph.initializer
        self.tensors = {each.name: Tensor(each.data_type, tuple(each.dims)) for each in weights}
        self.tensors[given.name] = Tensor(given.type.tensor_type.elem_type, shape)
        self._values = {each.name: each for each in weights if math.prod(each.dims) <= _SMALL}
        self._waiting: dict[str, onnx.NodeProto] = {}  # by output: nodes whose values can be worked out if need be
        self._numbers = sum(abs(math.prod(each.shape)) for each in self.tensors.values())
        self._work = 0

    def add(self, node: onnx.NodeProto) -> None:
        names = [name for name in node.input if name]
        if (results := self._infer(node)) is None and self._waiting:
            self._work_out()
            results = self._infer(node)
        if results is None:
            raise InputError(
                f"The size of what its {node.op_type} gives doesn't follow from the size of its input, "
                "so there is no bound on its memory."
            )
        self.tensors |= results
        self._count(node, self._extents(names), self._extents(results))
        if self._is_training(node):
            raise InputError(f"Its {node.op_type} is in training mode. Call model.eval() before you export it.")
        if node.op_type in ("Div", "Mod") and not self._divides_safely(names[1]):
            raise InputError("It divides whole numbers by what may be 0 or -1, which can crash. Divide floats instead.")
        if node.op_type in ("Shape", "Size"):
            shape, ends = self.tensors[names[0]].shape, {each.name: each.i for each in node.attribute}
            value = math.prod(shape) if node.op_type == "Size" else shape[ends.get("start") : ends.get("end")]
            self._values[node.output[0]] = numpy_helper.from_array(np.array(value, np.int64), node.output[0])
        elif all(name in self._values or name in self._waiting for name in names):
            small = all(math.prod(each.shape) <= _SMALL for each in results.values())
            self._waiting |= dict.fromkeys(results if small else (), node)

    def _extents(self, names: Iterable[str]) -> list[Shape]:
        """An empty axis counts as one, since an operator may still go through the others."""
        return [tuple(max(side, 1) for side in self.tensors[name].shape) for name in names]

    def _count(self, node: onnx.NodeProto, inputs: list[Shape], outputs: list[Shape]) -> None:
        self._numbers += sum(map(math.prod, outputs))
        self._work += work_of(node, inputs, outputs)
        if self._numbers + scratch_of(node, inputs, outputs) > MAX_NUMBERS:
            raise InputError(f"At its {node.op_type}, it is past the limit of {MAX_NUMBERS:,} numbers in memory.")
        if self._work > MAX_WORK:
            raise InputError(f"At its {node.op_type}, it is past the limit of {MAX_WORK:,} multiplications a move.")

    def _is_training(self, node: onnx.NodeProto) -> bool:
        if node.op_type != "Dropout" or not any(node.input[2:]):
            return any(each.name == "training_mode" and each.i for each in node.attribute)
        return (mode := self._value(node.input[2])) is None or bool(mode.any())

    def _divides_safely(self, divisor: str) -> bool:
        if helper.tensor_dtype_to_np_dtype(self.tensors[divisor].kind).kind not in "iu":
            return True
        return (value := self._value(divisor)) is not None and not np.isin(value, (0, -1)).any()

    def _value(self, name: str) -> np.ndarray | None:
        """None if it is large, or depends on what the graph is shown."""
        if name in self._waiting:
            self._work_out()
        return numpy_helper.to_array(self._values[name]) if name in self._values else None

    def _model_of(self, nodes: list[onnx.NodeProto], outputs: list[str], *, fed: bool) -> onnx.ModelProto:
        """Some nodes alone, with the values that are known. If `fed`, whatever else they need is an input."""
        names = dict.fromkeys(name for node in nodes for name in node.input if name)
        unknown = [name for name in names if fed and name not in self._values]
        graph = helper.make_graph(
            nodes,
            "part",
            [helper.make_tensor_value_info(name, *self.tensors[name]) for name in unknown],
            [onnx.ValueInfoProto(name=name) for name in outputs],
            [self._values[name] for name in names if name in self._values],
        )
        return helper.make_model(graph, opset_imports=self._model.opset_import, ir_version=self._model.ir_version)

    def _infer(self, node: onnx.NodeProto) -> dict[str, Tensor] | None:
        """None if a shape stays open."""
        inferred = onnx.shape_inference.infer_shapes(self._model_of([node], [], fed=True), strict_mode=True)
        kinds, results = {each.name: each.type.tensor_type for each in inferred.graph.value_info}, {}
        for name in filter(None, node.output):
            kind = kinds.get(name)
            if kind is None or not kind.HasField("shape") or not all(d.HasField("dim_value") for d in kind.shape.dim):
                return None
            results[name] = Tensor(kind.elem_type, tuple(dim.dim_value for dim in kind.shape.dim))
            if kind.elem_type == TensorProto.STRING or min(results[name].shape, default=0) < 0:
                raise InputError(f"Its {node.op_type} gives text, or a negative size.")
        return results

    def _work_out(self) -> None:
        if self._waiting:
            names, nodes = list(self._waiting), list({id(node): node for node in self._waiting.values()}.values())
            values = open_session(self._model_of(nodes, names, fed=False)).run(names, {})
            self._values |= {name: numpy_helper.from_array(v, name) for name, v in zip(names, values, strict=True)}
            self._waiting = {}

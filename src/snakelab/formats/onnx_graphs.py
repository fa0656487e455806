"""Our deciders as ONNX graphs. Another kind of decider needs one more function here, registered with `scores_of`."""

from functools import singledispatch
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from snakelab.agents import Agent, Decider, Network, SharedNetwork, Table
from snakelab.errors import InputError

_OPSET, _IR_VERSION = 13, 7  # of 2020, so that old runtimes and small devices can read it
_INPUT, _OUTPUT = "observations", "scores"


class Graph:
    """Nodes in the order that they are added."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """A node, given other nodes' results or arrays. Returns the name of its own result."""
        names = [each if isinstance(each, str) else self._weight(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"{operator.lower()}{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _weight(self, array: np.ndarray) -> str:
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.weights.append(numpy_helper.from_array(array, f"weight{len(self.weights)}"))
        return self.weights[-1].name


@singledispatch
def scores_of(decider: Decider, agent: Agent, graph: Graph, inputs: str) -> str:
    """Add the nodes that lead from `inputs`, batch × inputs, to the scores, batch × outputs.

    A decider that reads a row for each move is given batch × actions × inputs, and gives batch × actions.
    """
    raise InputError(f"It is {decider.describe()}, which can't be written as ONNX.")


@scores_of.register
def _network(network: Network, agent: Agent, graph: Graph, inputs: str) -> str:
    layout, values = network.layout, inputs
    tensors = layout.split(network.genes)
    for index, layer in enumerate(layout.layers):
        units = layout.outputs if index == len(layout.layers) - 1 else layer.units  # A value scores no move.
        values = graph.add("MatMul", values, tensors[f"{index}.weight"][:units].T)
        if layer.bias:
            values = graph.add("Add", values, tensors[f"{index}.bias"][:units])
        if layer.activation == "threshold":
            fires = graph.add("Greater", values, tensors[f"{index}.threshold"][:units])
            values = graph.add("Where", fires, values, np.zeros(1))
        elif layer.activation != "linear":
            values = graph.add({"relu": "Relu", "tanh": "Tanh"}[layer.activation], values)
    return graph.add("Squeeze", values, np.array([2])) if layout.per_move else values


@scores_of.register
def _shared(network: SharedNetwork, agent: Agent, graph: Graph, inputs: str) -> str:
    tensors, units = network.layout.split(network.genes), inputs
    for index in range(len(network.layout.hidden)):
        common: str | np.ndarray = tensors[f"{index}.bias"]
        if index:
            mean = graph.add("ReduceMean", units, axes=[1])
            common = graph.add("Add", graph.add("MatMul", mean, tensors[f"{index}.pooled"].T), common)
        units = graph.add("Relu", graph.add("Add", graph.add("MatMul", units, tensors[f"{index}.weight"].T), common))
    return graph.add("Squeeze", graph.add("MatMul", units, tensors["score.weight"].T), np.array([2]))


@scores_of.register
def _table(table: Table, agent: Agent, graph: Graph, inputs: str) -> str:
    codes = agent.compile(agent.world.board)[0].scorer.codes  # type: ignore[attr-defined]
    terms = graph.add("Where", graph.add("Equal", inputs, np.zeros(1)), np.zeros(1, int), codes)
    return graph.add("Gather", table.rows, graph.add("ReduceSum", terms, np.array([1]), keepdims=0))


def model_of(agent: Agent) -> onnx.ModelProto:
    graph, task = Graph(), agent.task(agent.world.board)
    graph.nodes.append(helper.make_node("Identity", [scores_of(agent.decider, agent, graph, _INPUT)], [_OUTPUT]))
    given: list[str | int] = ["batch", task.inputs]
    scores: list[str | int] = ["batch", task.outputs]
    if agent.decider.reads_rows:
        given, scores = ["batch", "actions", task.inputs // task.outputs], ["batch", "actions"]
    whole = helper.make_graph(
        graph.nodes,
        "agent",
        [helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, given)],
        [helper.make_tensor_value_info(_OUTPUT, TensorProto.FLOAT, scores)],
        graph.weights,
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    return helper.make_model(whole, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="snakelab")

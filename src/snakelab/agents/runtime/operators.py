"""The ONNX operators that a model may use, and the work that each does."""

import math
from collections.abc import Sequence

import onnx

from snakelab.errors import InputError

Shape = tuple[int, ...]

_LIGHT = """
    Abs Acos Acosh Add And ArgMax ArgMin Asin Asinh Atan Atanh BatchNormalization BitShift BitwiseAnd BitwiseNot
    BitwiseOr BitwiseXor Cast CastLike Ceil Celu Clip Concat Constant ConstantOfShape Cos Cosh CumSum DepthToSpace
    DequantizeLinear Div Dropout DynamicQuantizeLinear Elu Equal Erf Exp Expand EyeLike Flatten Floor Gather
    GatherElements GatherND Gelu GlobalAveragePool GlobalLpPool GlobalMaxPool Greater GreaterOrEqual GroupNormalization
    HardSigmoid HardSwish Hardmax Identity InstanceNormalization IsInf IsNaN LayerNormalization LeakyRelu Less
    LessOrEqual Log LogSoftmax LpNormalization Max Mean Min Mish Mod Mul Neg Not OneHot Or PRelu Pad Pow QuantizeLinear
    RMSNormalization Range Reciprocal ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin
    ReduceProd ReduceSum ReduceSumSquare Relu Reshape Resize Round ScatterElements ScatterND Selu Shape Shrink Sigmoid
    Sign Sin Sinh Size Slice Softmax Softplus Softsign SpaceToDepth Split Sqrt Squeeze Sub Sum Swish Tan Tanh
    ThresholdedRelu Tile TopK Transpose Trilu Unsqueeze Where Xor
"""
_CONVOLUTIONS, _PRODUCTS = ("Conv", "ConvInteger"), ("MatMul", "MatMulInteger")
_POOLS = ("AveragePool", "LpPool", "MaxPool")
_SUPPORTED = {*_LIGHT.split(), *_CONVOLUTIONS, *_PRODUCTS, *_POOLS, "Attention", "ConvTranspose", "Einsum", "Gemm"}
_REASONS = {
    "Loop Scan SequenceMap If": "It loops or branches, so there is no bound on its work",
    "Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike": (
        "It draws random numbers, so its games wouldn't repeat. Export the scores, not a sampled action"
    ),
    "NonZero Unique Compress": (
        "The size of its result depends on what it sees, so there is no bound on its memory. "
        "In place of indexing with a mask, use `where`"
    ),
}


def require_supported(node: onnx.NodeProto) -> None:
    if node.domain or node.op_type not in _SUPPORTED:
        name = f"{node.domain!s}.{node.op_type!s}".lstrip(".")
        reason = next((text for names, text in _REASONS.items() if name in names.split()), "snakelab doesn't run that")
        raise InputError(f"It uses the operator {name[:80]!r}. {reason}.")


def work_of(node: onnx.NodeProto, inputs: Sequence[Shape], outputs: Sequence[Shape]) -> int:
    """Roughly how many numbers it multiplies or moves."""
    kind, results = node.op_type, sum(map(math.prod, outputs))
    attributes = {each.name: each for each in node.attribute}
    if kind in _CONVOLUTIONS:
        return results * math.prod(inputs[1][1:])
    if kind == "ConvTranspose":
        return results + math.prod(inputs[0]) * math.prod(inputs[1][1:])
    if kind in _PRODUCTS:
        return results * inputs[0][-1]
    if kind == "Gemm":
        return results * inputs[0][0 if "transA" in attributes and attributes["transA"].i else 1]
    if kind in _POOLS:
        return results * math.prod(attributes["kernel_shape"].ints)
    if kind == "Attention":
        return (math.prod(inputs[0]) + results) * sum(shape[-2] for shape in inputs[1:] if len(shape) > 2)
    if kind == "Einsum":
        return _einsum_work(attributes["equation"].s.decode(), inputs)
    return results * len(inputs) + sum(map(math.prod, inputs))


def scratch_of(node: onnx.NodeProto, inputs: Sequence[Shape], outputs: Sequence[Shape]) -> int:
    """The numbers that it may hold only while it runs. A convolution unfolds the patches of one image at a time."""
    if node.op_type in _CONVOLUTIONS:
        return math.prod(outputs[0][2:]) * inputs[0][1] * math.prod(inputs[1][2:])
    if node.op_type == "ConvTranspose":
        return math.prod(inputs[0][2:]) * math.prod(inputs[1][1:])
    if node.op_type == "Attention":
        heads = next((each.i for each in node.attribute if each.name == "q_num_heads"), 1)
        return heads * math.prod(inputs[0][:-1]) * sum(shape[-2] for shape in inputs[1:] if len(shape) > 2)
    return work_of(node, inputs, outputs) if node.op_type == "Einsum" and len(inputs) > 2 else 0


def _einsum_work(equation: str, inputs: Sequence[Shape]) -> int:
    """The product of the sizes of all its indices. Those that "..." stands for are numbered from the last."""
    sizes: dict[object, int] = {}
    for term, shape in zip(equation.replace(" ", "").partition("->")[0].split(","), inputs, strict=True):
        before, _, after = term.partition("...")
        indices = [*before, *range(len(shape) - len(before) - len(after), 0, -1), *after]
        sizes |= {index: max(size, sizes.get(index, 1)) for index, size in zip(indices, shape, strict=True)}
    return math.prod(sizes.values())

"""ONNX Runtime, set up in one way."""

import onnx
import onnxruntime


def open_session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    """It computes on the thread that calls it, and many may call it at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # Errors come as exceptions, and would be printed too.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"], enable_fallback=False
    )

"""Running an ONNX model that anyone may have written. Importing this folder needs the extra `onnx`."""

import os

from snakelab.errors import needing_extra

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Without it, ONNX Runtime reports on its use to Microsoft.

with needing_extra("onnx", "ONNX Runtime"):
    import onnx  # noqa: F401
    import onnxruntime  # noqa: F401

"""Reference results as the tests read them: one JSON object a line, with bytes in base64."""

import base64
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnxruntime

Tensors = Mapping[str, np.ndarray]
Case = dict[str, object]


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def described(tensors: Tensors) -> dict[str, object]:
    return {
        name: {"type": array.dtype.name, "dims": array.shape, "data": encoded(array.tobytes())}
        for name, array in tensors.items()
    }


def run_of(inputs: Tensors, outputs: Tensors) -> Case:
    return {"inputs": described(inputs), "outputs": described(outputs)}


def open_reference(model: bytes | Path) -> onnxruntime.InferenceSession:
    """Without onnxruntime's own fusions, some of which approximate."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def outputs_of(session: onnxruntime.InferenceSession, inputs: Tensors) -> Tensors:
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(names, dict(inputs)), strict=True))


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(case) + "\n" for case in cases))

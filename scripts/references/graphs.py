"""Small graphs in ONNX's text form, with onnxruntime's results on seeded inputs."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from cases import Case, Tensors, encoded, open_reference, outputs_of, run_of
from onnx import helper, numpy_helper, parser

random = np.random.default_rng(1)


def seeded(value: onnx.ValueInfoProto, sizes: Mapping[str, object]) -> np.ndarray:
    """`sizes` binds the symbols. Under an input's name, it may give its elements or its extents."""
    tensor = value.type.tensor_type
    dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    given = sizes.get(value.name)
    if given is not None and not isinstance(given, tuple):
        return np.array(given, dtype)
    extents = given or [sizes.get(axis.dim_param, axis.dim_value) for axis in tensor.shape.dim]
    shape = np.array(extents, int).tolist()
    if dtype == np.bool_:
        return np.asarray(random.random(shape) < 0.7)
    if np.issubdtype(dtype, np.floating):
        return np.asarray(random.standard_normal(shape), dtype)
    low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.itemsize == 1 else (0, 3)
    return np.asarray(random.integers(low, high, shape, dtype, endpoint=True))


def case(
    name: str, text: str, runs: Sequence[Mapping[str, object]] = ({},), opset: int = 21
) -> Case:
    """Capitalised inputs become weights. `present` outputs feed `past` inputs."""
    header = f'<ir_version: 10, opset_import: ["": {opset}, "com.microsoft": 1, "local": 1]>'
    model = parser.parse_model(f"{header} {name.replace(' ', '_')} {text}")
    graph = model.graph
    for weight in [value for value in graph.input if value.name[0].isupper()]:
        graph.initializer.append(numpy_helper.from_array(seeded(weight, runs[0]), weight.name))
        graph.input.remove(weight)
    session = open_reference(model.SerializeToString())
    results: list[Case] = []
    earlier: Tensors = {}
    for sizes in runs:
        inputs = {
            value.name: earlier.get(value.name, seeded(value, sizes)) for value in graph.input
        }
        outputs = outputs_of(session, inputs)
        earlier = {
            re.sub("^present", "past", key): each
            for key, each in outputs.items()
            if key.startswith("present")
        }
        results.append(run_of(inputs, outputs))
    return {"name": name, "model": encoded(model.SerializeToString()), "runs": results}

"""Times onnxruntime's shape inference."""

import logging
import statistics
import time

import numpy
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from protocol import serve

WARM_UPS = 2
RUNS = 5

read_constant = onnx.numpy_helper.to_array


def constant_or_zeros(tensor: onnx.TensorProto, base_dir: str = "") -> NDArray[numpy.generic]:
    """It reads constants that no shape depends on. Filling only those, it copies no weights."""
    if tensor.data_location != onnx.TensorProto.EXTERNAL:
        return read_constant(tensor, base_dir)
    return numpy.zeros(tensor.dims, onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))


class ShapesPeer:
    def time(self, path: str, dims: dict[str, int]) -> dict[str, object]:
        model = onnx.load(path, load_external_data=False)
        for value in model.graph.input:
            for dim in value.type.tensor_type.shape.dim:
                if dim.dim_param:
                    dim.dim_value = dims[dim.dim_param]
        for value in model.graph.output:
            value.type.tensor_type.ClearField("shape")

        millis = []
        for _ in range(WARM_UPS + RUNS):
            start = time.process_time()
            SymbolicShapeInference.infer_shapes(model, auto_merge=True)
            millis.append(1000 * (time.process_time() - start))
        median = round(statistics.median(millis[WARM_UPS:]))
        return {"version": onnxruntime.__version__, "boundMillis": median}


if __name__ == "__main__":
    logging.disable(logging.CRITICAL)
    onnx.numpy_helper.to_array = constant_or_zeros
    serve(ShapesPeer())

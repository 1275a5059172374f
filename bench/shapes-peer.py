"""Times onnxruntime's shape inference for shapes.mjs: MODEL DIMS_AS_JSON."""

import json
import logging
import sys
import time

import numpy
import onnx
import onnxruntime
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

logging.disable(logging.CRITICAL)
model = onnx.load(sys.argv[1], load_external_data=False)
dims = json.loads(sys.argv[2])

for value in model.graph.input:
    for dim in value.type.tensor_type.shape.dim:
        if dim.dim_param:
            dim.dim_value = dims[dim.dim_param]
for value in model.graph.output:
    value.type.tensor_type.ClearField("shape")

# It reads constants that no shape depends on. Only those are filled, so it copies no weights.
read = onnx.numpy_helper.to_array
onnx.numpy_helper.to_array = lambda tensor: (
    numpy.zeros(tensor.dims, onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))
    if tensor.data_location == onnx.TensorProto.EXTERNAL
    else read(tensor)
)

times = []
for _ in range(7):
    start = time.process_time()
    SymbolicShapeInference.infer_shapes(model, auto_merge=True)
    times.append(1000 * (time.process_time() - start))
print(json.dumps({"version": onnxruntime.__version__, "boundMillis": round(sorted(times[2:])[2])}))

"""Writes onnx's node tests, as far as they use the given operators and types that a session has."""

import sys
from collections.abc import Iterator
from pathlib import Path

import onnx
from cases import Case, Tensors, encoded, run_of, write_cases
from onnx import numpy_helper

TYPES = "FLOAT BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64".split()


def operators_of(graph: onnx.GraphProto) -> Iterator[str]:
    for node in graph.node:
        yield f"{node.domain}.{node.op_type}" if node.domain else node.op_type
        for attribute in node.attribute:
            yield from operators_of(attribute.g)


def stored(folder: Path, kind: str, names: list[str]) -> Tensors:
    files = (folder / f"{kind}_{index}.pb" for index in range(len(names)))
    arrays = (numpy_helper.to_array(onnx.load_tensor(file)) for file in files)
    return dict(zip(names, arrays, strict=True))


def node_cases(operators: set[str]) -> Iterator[Case]:
    for folder in sorted((Path(onnx.__file__).parent / "backend/test/data/node").iterdir()):
        model = onnx.load(folder / "model.onnx")
        graph = model.graph
        types = (end.type.tensor_type.elem_type for end in [*graph.input, *graph.output])
        if not set(operators_of(graph)) <= operators:
            continue
        if any(onnx.TensorProto.DataType.Name(each) not in TYPES for each in types):
            continue
        data = folder / "test_data_set_0"
        inputs = stored(data, "input", [end.name for end in graph.input])
        outputs = stored(data, "output", [end.name for end in graph.output])
        bytes_ = encoded(model.SerializeToString())
        yield {"name": folder.name, "model": bytes_, "runs": [run_of(inputs, outputs)]}


if __name__ == "__main__":
    listed, out = map(Path, sys.argv[1:])
    write_cases(out / "nodes.jsonl", node_cases(set(listed.read_text().split())))

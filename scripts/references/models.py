"""Runs models that have been given weights through onnxruntime, at small sizes.

models.py FOLDER_OF_MODELS OUT [NAME]...
"""

import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from cases import Case, Tensors, open_reference, outputs_of, run_of, write_cases
from onnx import TensorProto, numpy_helper

# A prompt, then one token, then several at once.
DECODING = [(7, 0), (1, 7), (3, 8)]
SIZES = {"batch_size": 1, "sequence_length": 11, "height": 96, "width": 128, "num_samples": 4100}
OWN_SIZES = {
    "bert-int8": {"batch_size": 2},
    "bert-ort-fused": {"batch_size": 2},
    "fnet-base-dynamo": {"batch_size": 2},
    "gpt2-kv-topk": {"batch_size": 2},
    "tinyllama-kv": {"batch_size": 2},
    "deeplabv3-mobilenet": {"batch_size": 2, "height": 65, "width": 90},
    # Its head chooses 300 positions.
    "rtdetr-r18": {"height": 160, "width": 192},
    "whisper-tiny": {"sequence_length": 4},
}
ALSO_IN_HALVES = ["bert-base", "tinyllama-genai-int4"]


def seeded(
    node: onnxruntime.NodeArg, sizes: dict[str, int], random: np.random.Generator
) -> np.ndarray:
    shape = [sizes.get(extent, extent) for extent in node.shape]
    if node.name == "attention_mask":
        mask = np.ones(shape, np.int64)
        mask[1:, 3:5] = 0
        return mask
    if node.name == "position_ids":
        return np.tile(np.arange(shape[1]) + sizes["past_sequence_length"], (shape[0], 1))
    if node.type == "tensor(int64)":
        return random.integers(0, 2 if node.name == "token_type_ids" else 30000, shape)
    return random.standard_normal(shape, np.float32)


def make_weights_unsigned(graph: onnx.GraphProto) -> None:
    """Without VNNI, onnxruntime's sums of u8 times i8 saturate. Those of u8 times u8 are exact."""
    products = [node for node in graph.node if node.op_type == "MatMulInteger"]
    weights_and_zero_points = {name for node in products for name in node.input[1::2]}
    for tensor in graph.initializer:
        if tensor.name in weights_and_zero_points and tensor.data_type == TensorProto.INT8:
            shifted = numpy_helper.to_array(tensor).view(np.uint8) ^ np.uint8(128)
            tensor.CopyFrom(numpy_helper.from_array(np.asarray(shifted), tensor.name))


def runs_of(path: Path) -> list[tuple[Tensors, Tensors]]:
    """The later runs of a decoder are fed the caches that the earlier ones gave."""
    model = onnx.load(path)
    for attribute in (each for node in model.graph.node for each in node.attribute):
        # With it, onnxruntime would round the activations of 4-bit products to 8 bits.
        if attribute.name == "accuracy_level":
            attribute.i = 0
    make_weights_unsigned(model.graph)
    session = open_reference(model.SerializeToString())
    random = np.random.default_rng(1)
    sizes = SIZES | OWN_SIZES.get(path.stem, {})
    decodes = any(node.name.startswith("past_key_values") for node in session.get_inputs())
    runs: list[tuple[Tensors, Tensors]] = []
    for new, past in DECODING if decodes else [(sizes["sequence_length"], 0)]:
        sizes |= {
            "sequence_length": new,
            "past_sequence_length": past,
            "total_sequence_length": new + past,
        }
        inputs = {node.name: seeded(node, sizes, random) for node in session.get_inputs()}
        if runs:
            earlier = {
                name.replace("present", "past_key_values"): each
                for name, each in runs[-1][1].items()
            }
            inputs = {name: earlier.get(name, each) for name, each in inputs.items()}
        runs.append((inputs, outputs_of(session, inputs)))
    return runs


def halved(array: np.ndarray) -> np.ndarray:
    return np.clip(array, -65504, 65504).astype(np.float16) if array.dtype == np.float32 else array


def save_in_halves(source: Path, path: Path) -> None:
    model = onnx.load(source)
    graph = model.graph
    attributes = [each for node in graph.node for each in node.attribute]
    for tensor in [*graph.initializer, *(each.t for each in attributes)]:
        if tensor.data_type == TensorProto.FLOAT:
            tensor.CopyFrom(
                numpy_helper.from_array(halved(numpy_helper.to_array(tensor)), tensor.name)
            )
    for attribute in attributes:
        if attribute.name == "to" and attribute.i == TensorProto.FLOAT:
            attribute.i = TensorProto.FLOAT16
    for end in [*graph.input, *graph.output]:
        if end.type.tensor_type.elem_type == TensorProto.FLOAT:
            end.type.tensor_type.elem_type = TensorProto.FLOAT16
    onnx.save(model, path)


def write_model(path: Path, out: Path) -> None:
    runs = runs_of(path)

    def write(model: Path, listed: list[Case]) -> None:
        case: Case = {"name": model.stem, "file": str(model.resolve()), "runs": listed}
        write_cases(out / "models" / f"{model.stem}.jsonl", [case])

    write(path, [run_of(*run) for run in runs])
    if path.stem in ALSO_IN_HALVES:
        halves = out / "models" / f"{path.stem}-f16.onnx"
        save_in_halves(path, halves)
        write(
            halves,
            [
                run_of({name: halved(each) for name, each in inputs.items()}, outputs)
                for inputs, outputs in runs
            ],
        )


if __name__ == "__main__":
    folder, destination = map(Path, sys.argv[1:3])
    for file in [folder / f"{name}.onnx" for name in sys.argv[3:]] or sorted(folder.glob("*.onnx")):
        write_model(file, destination)

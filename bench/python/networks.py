"""The benchmark's ONNX models in PyTorch, with the calls that transformers and torchvision make."""

from collections.abc import Callable, Mapping, Sequence

import onnx
import torch
import torch.nn.functional as F
from torch import Tensor

Network = Callable[..., Sequence[Tensor]]
"""Takes the model's inputs in order. Its first output is the one that is compared."""

HEADS = 12
EPSILON = 1e-12


class Weights:
    """A model's weights, by the paths of the modules that it was exported from."""

    def __init__(self, graph: onnx.GraphProto, device: str) -> None:
        self.graph = graph
        self.named = {
            each.name: torch.tensor(onnx.numpy_helper.to_array(each), device=device)
            for each in graph.initializer
        }
        # The exporter stores a linear layer's weight transposed, under a name of its own making.
        for node in graph.node:
            if node.op_type == "MatMul" and node.input[1] in self.named:
                path = ".".join(node.name.split("/")[1:-1])
                self.named[f"{path}.weight"] = self.named.pop(node.input[1]).T.contiguous()

    def of(self, path: str) -> tuple[Tensor, Tensor]:
        return self.named[f"model.{path}.weight"], self.named[f"model.{path}.bias"]

    def layers(self, path: str) -> list[str]:
        prefix = f"model.{path}."
        numbers = {
            name[len(prefix) :].split(".")[0] for name in self.named if name.startswith(prefix)
        }
        return [f"{path}.{number}" for number in range(len(numbers))]

    def linear(self, path: str, x: Tensor) -> Tensor:
        return F.linear(x, *self.of(path))

    def norm(self, path: str, x: Tensor) -> Tensor:
        return F.layer_norm(x, x.shape[-1:], *self.of(path), EPSILON)

    def attend(self, path: str, x: Tensor, mask: Tensor | None = None) -> Tensor:
        q, k, v = (
            self.linear(f"{path}.{part}", x).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        return F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)

    def feed_forward(self, layer: str, x: Tensor) -> Tensor:
        return self.linear(
            f"{layer}.output.dense", F.gelu(self.linear(f"{layer}.intermediate.dense", x))
        )


def bert(w: Weights) -> Network:
    words, positions, types = (
        w.named[f"model.embeddings.{table}_embeddings.weight"]
        for table in ("word", "position", "token_type")
    )
    layers = w.layers("encoder.layer")

    def run(ids: Tensor, mask: Tensor, type_ids: Tensor) -> Sequence[Tensor]:
        x = F.embedding(ids, words) + F.embedding(type_ids, types) + positions[: ids.shape[1]]
        x = w.norm("embeddings.LayerNorm", x)
        bias = (1 - mask[:, None, None, :].float()) * torch.finfo(torch.float32).min
        for layer in layers:
            mixed = w.linear(
                f"{layer}.attention.output.dense", w.attend(f"{layer}.attention.self", x, bias)
            )
            x = w.norm(f"{layer}.attention.output.LayerNorm", mixed + x)
            x = w.norm(f"{layer}.output.LayerNorm", w.feed_forward(layer, x) + x)
        return x, torch.tanh(w.linear("pooler.dense", x[:, 0]))

    return run


def vit(w: Weights) -> Network:
    first, positions = (
        w.named[f"model.vit.embeddings.{name}"] for name in ("cls_token", "position_embeddings")
    )
    layers = w.layers("vit.encoder.layer")

    def run(pixels: Tensor) -> Sequence[Tensor]:
        patches = F.conv2d(pixels, *w.of("vit.embeddings.patch_embeddings.projection"), stride=16)
        x = (
            torch.cat([first.expand(len(pixels), 1, -1), patches.flatten(2).transpose(1, 2)], 1)
            + positions
        )
        for layer in layers:
            mixed = w.attend(f"{layer}.attention.attention", w.norm(f"{layer}.layernorm_before", x))
            x = x + w.linear(f"{layer}.attention.output.dense", mixed)
            x = x + w.feed_forward(layer, w.norm(f"{layer}.layernorm_after", x))
        return [w.linear("classifier", w.norm("vit.layernorm", x)[:, 0])]

    return run


def resnet_call(node: onnx.NodeProto) -> Callable[..., Tensor]:
    a = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    strides, pads = a.get("strides", 1), a.get("pads", [0, 0])[:2]
    calls: Mapping[str, Callable[..., Tensor]] = {
        "Conv": lambda x, weight: F.conv2d(x, weight, None, strides, pads),
        "BatchNormalization": lambda x, scale, bias, mean, variance: F.batch_norm(
            x, mean, variance, scale, bias, eps=a["epsilon"]
        ),
        "Relu": torch.relu_,
        "Sum": Tensor.add_,
        "MaxPool": lambda x: F.max_pool2d(x, a["kernel_shape"], strides, pads),
        "AveragePool": lambda x: F.adaptive_avg_pool2d(x, 1),
        "Reshape": lambda x, _: x.flatten(1),
        "Gemm": F.linear,
        "Softmax": lambda x: torch.softmax(x, 1),
    }
    return calls[node.op_type]


def resnet(w: Weights) -> Network:
    """Each of its nodes is one of torchvision's modules."""
    steps = [(resnet_call(node), list(node.input), node.output[0]) for node in w.graph.node]

    def run(pixels: Tensor) -> Sequence[Tensor]:
        values = {**w.named, w.graph.input[0].name: pixels}
        for call, inputs, output in steps:
            values[output] = call(*(values[name] for name in inputs))
        return [values[w.graph.output[0].name]]

    return run


NETWORKS: Mapping[str, Callable[[Weights], Network]] = {
    "bert-base": bert,
    "vit-base": vit,
    "light-resnet50": resnet,
}

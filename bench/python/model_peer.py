"""Runs a whole network from a CUDA graph, timed from inputs on the host to outputs there."""

import math
import time
from collections.abc import Callable
from typing import TypedDict

import onnx
import torch
from networks import NETWORKS, Network, Weights
from protocol import serve

SAMPLE_SECONDS = 0.05


class Input(TypedDict):
    file: str
    type: str
    dims: list[int]


def read(given: Input) -> torch.Tensor:
    dims, dtype = given["dims"], getattr(torch, given["type"])
    return torch.from_file(given["file"], False, math.prod(dims), dtype=dtype).view(dims).clone()


def replayed(network: Network, inputs: list[torch.Tensor]) -> Callable[[], torch.Tensor]:
    """The transfers, from and to pinned memory, are part of the graph."""
    staged = [each.pin_memory() for each in inputs]
    on_device = [each.cuda() for each in inputs]
    # This first run also lets cuDNN choose its algorithms.
    outputs = [each.cpu().pin_memory() for each in network(*on_device)]
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for source, target in zip(staged, on_device, strict=True):
            target.copy_(source, non_blocking=True)
        for source, target in zip(network(*on_device), outputs, strict=True):
            target.copy_(source, non_blocking=True)
    for output in outputs:
        output.fill_(math.nan)

    def run() -> torch.Tensor:
        # The graph holds only the addresses of `on_device`, which naming it here keeps alive.
        for source, target, _ in zip(inputs, staged, on_device, strict=True):
            target.copy_(source)
        graph.replay()
        torch.cuda.synchronize()
        return outputs[0]

    return run


class ModelPeer:
    def describe(self) -> str:
        return f"PyTorch {torch.__version__}"

    def load(self, name: str, path: str, device: str) -> None:
        self._device = device
        self._network = NETWORKS[name](Weights(onnx.load(path).graph, device))

    def start(self, inputs: list[Input]) -> float:
        """Returns the first run's time in ms."""
        before, tensors = time.perf_counter(), [read(each) for each in inputs]
        if self._device == "cuda":
            self._run = replayed(self._network, tensors)
        else:
            self._run = lambda: self._network(*tensors)[0]
        self._latest = self._run()
        return 1000 * (time.perf_counter() - before)

    def sample(self) -> float:
        before, runs = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - before) < SAMPLE_SECONDS:
            self._latest = self._run()
            runs += 1
        return 1e6 * elapsed / runs

    def save(self, file: str) -> None:
        self._latest.numpy().tofile(file)


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    # Both sides compute in f32. PyTorch's matrix products already do by default.
    torch.backends.cudnn.allow_tf32 = False
    serve(ModelPeer())

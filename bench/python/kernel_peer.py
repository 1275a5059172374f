"""Solves the harness's problems with PyTorch, on the same inputs, and times them when asked."""

import math
import os
from types import SimpleNamespace
from typing import TypedDict

import torch
from foreign_kernel import ForeignKernel, Launch
from operations import WAYS, Solve, Tensors
from protocol import serve
from timers import Call, Sampler, start_timer

CACHE_MULTIPLE = 3
MOST_COPIES = 512

DTYPES = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "f8": torch.float8_e4m3fn,
    "i8": torch.int8,
    "u8": torch.uint8,
    "i32": torch.int32,
    "u32": torch.uint32,
}


class Operand(TypedDict):
    name: str
    type: str
    length: int
    access: str


class Loaded(TypedDict):
    name: str
    outputs: dict[str, str]


def mapped(path: str, operand: Operand, writable: bool = False) -> torch.Tensor:
    return torch.from_file(path, writable, operand["length"], dtype=DTYPES[operand["type"]])


def save(outputs: Tensors, operands: list[Operand], prefix: str) -> dict[str, str]:
    """Writes each output to a file, in its operand's type, and returns the files' paths."""
    by_name = {operand["name"]: operand for operand in operands}
    paths = {name: f"{prefix}.{name}" for name in outputs}
    for name, output in outputs.items():
        mapped(paths[name], by_name[name], writable=True).copy_(output.reshape(-1))
    return paths


def keeping_result(solve: Solve) -> Call:
    """Freed at once, every call's outputs would share one place, which stays in the cache."""
    kept: list[Tensors] = []

    def call() -> None:
        kept[:] = [solve()]

    return call


class KernelPeer:
    def __init__(self) -> None:
        self._samplers: list[Sampler] = []

    def load(
        self,
        problem: dict[str, object],
        operands: list[Operand],
        folder: str,
        device: str,
        cache_bytes: int,
        sample_micros: float,
        foreign: Launch | None,
    ) -> list[Loaded]:
        """Reads the inputs from the folder, and leaves each way's outputs there to be verified."""
        self._samplers = []
        inputs = {
            operand["name"]: mapped(os.path.join(folder, operand["name"]), operand).to(device)
            for operand in operands
            if operand["access"] != "write"
        }
        set_bytes = sum(each["length"] * DTYPES[each["type"]].itemsize for each in operands)
        copies = max(1, min(MOST_COPIES, math.ceil(CACHE_MULTIPLE * cache_bytes / set_bytes)))
        between = None if foreign is None else ForeignKernel(foreign)
        fields = SimpleNamespace(**problem)

        loaded: list[Loaded] = []
        for name, way in WAYS[fields.op].items():
            sets = ({key: value.clone() for key, value in inputs.items()} for _ in range(copies))
            solves = [solve for tensors in sets if (solve := way(fields, tensors))]
            if not solves:
                continue
            outputs = save(solves[0](), operands, os.path.join(folder, str(len(loaded))))
            loaded.append({"name": f"{name} {torch.__version__}", "outputs": outputs})
            calls = [keeping_result(solve) for solve in solves]
            self._samplers.append(start_timer(calls, device, sample_micros, between))
        return loaded

    def sample(self, way: int) -> float:
        return self._samplers[way]()


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    # Our WebAssembly kernels, which a processor's times stand beside, have one thread.
    torch.set_num_threads(1)
    serve(KernelPeer())

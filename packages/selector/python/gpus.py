"""What the server asks of PyTorch's CUDA runtime."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import torch

from . import internals

_ROUNDS = 7
# About half a millisecond, in which the host queues a whole call.
_DELAY_CYCLES = 1_000_000

# Takes a shape, strides and a type, and makes a tensor on the current device.
Allocate = Callable[[Sequence[int], Sequence[int], torch.dtype], torch.Tensor]


class Cost(NamedTuple):
    """Of one call, in microseconds."""

    gpu: float
    host: float


class Gpus:
    device_type = "cuda"

    def __init__(self) -> None:
        self.current: Callable[[], int] = internals.current_device
        self.stream: Callable[[int], int] = internals.current_stream
        self.is_capturing: Callable[[], bool] = internals.is_capturing
        self.allocate: Allocate = internals.allocate

    def is_available(self) -> bool:
        return torch.cuda.is_available() and torch.version.cuda is not None

    def name(self, ordinal: int) -> str:
        return torch.cuda.get_device_name(ordinal)

    def using(self, ordinal: int) -> AbstractContextManager[object]:
        return torch.cuda.device(ordinal)

    def measure(self, ordinal: int, ways: Sequence[Callable[[], object]]) -> list[Cost]:
        """Times some calls in turns, each with its operands out of the cache, as in a model."""
        samples: list[list[tuple[torch.cuda.Event, torch.cuda.Event, float]]] = [[] for _ in ways]
        with self.using(ordinal):
            cache_bytes = torch.cuda.get_device_properties(ordinal).L2_cache_size
            evictor = torch.empty(cache_bytes // 2, dtype=torch.float32, device="cuda")
            for way in ways:
                way()
            for _ in range(_ROUNDS):
                for way, taken in zip(ways, samples, strict=True):
                    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
                    evictor.amax()
                    internals.delay_stream(_DELAY_CYCLES)
                    start.record()
                    began = time.perf_counter()
                    way()
                    seconds = time.perf_counter() - began
                    end.record()
                    taken.append((start, end, seconds))
            end.synchronize()
        # Noise only ever adds time.
        return [
            Cost(
                gpu=1e3 * min(start.elapsed_time(end) for start, end, _ in taken),
                host=1e6 * min(seconds for _, _, seconds in taken),
            )
            for taken in samples
        ]

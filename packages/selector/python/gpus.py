"""What the server asks of PyTorch's CUDA runtime."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch

_ROUNDS = 7
# About half a millisecond, in which the host queues a whole call.
_DELAY_CYCLES = 1_000_000

# Takes a shape, strides and a type.
Allocate = Callable[[Sequence[int], Sequence[int], torch.dtype], torch.Tensor]


class Cost(NamedTuple):
    """Of one call, in microseconds."""

    gpu: float
    host: float


class Gpus:
    device_type = "cuda"

    def is_available(self) -> bool:
        return torch.cuda.is_available() and torch.version.cuda is not None

    def current(self) -> int:
        return torch.cuda.current_device()

    def name(self, ordinal: int) -> str:
        return torch.cuda.get_device_name(ordinal)

    def stream(self, ordinal: int) -> int:
        return torch._C._cuda_getCurrentRawStream(ordinal)

    def allocator(self, place: torch.device) -> Allocate:
        """Compiled code's own way to a new tensor takes half the time, on the current device."""
        if place.index is not None and torch._C._cuda_getDevice() == place.index:
            guards: Any = torch._C._dynamo.guards
            allocate: Allocate = guards._empty_strided_cuda
            return allocate
        return lambda shape, steps, dtype: torch.empty_strided(
            shape, steps, dtype=dtype, device=place
        )

    def is_capturing(self) -> bool:
        return torch._C._cuda_isCurrentStreamCapturing()

    def measure(self, ordinal: int, ways: Sequence[Callable[[], object]]) -> list[Cost]:
        """Times some calls in turns, each with its operands out of the cache, as in a model."""
        samples: list[list[tuple[torch.cuda.Event, torch.cuda.Event, float]]] = [[] for _ in ways]
        with torch.cuda.device(ordinal):
            cache_bytes = torch.cuda.get_device_properties(ordinal).L2_cache_size
            evictor = torch.empty(cache_bytes // 2, dtype=torch.float32, device="cuda")
            for way in ways:
                way()
            for _ in range(_ROUNDS):
                for way, taken in zip(ways, samples, strict=True):
                    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
                    evictor.amax()
                    torch.cuda._sleep(_DELAY_CYCLES)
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

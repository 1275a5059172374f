"""Times PyTorch's calls as kernelpick times its own kernels."""

import math
import time
from collections.abc import Callable, Sequence

import torch

Call = Callable[[], object]
Sampler = Callable[[], float]
"""Takes one sample, and returns the time of one call in µs."""

MOST_CALLS = 4096
LONGEST_ROTATION_MICROS = 20_000
"""A call that takes longer than this to go through every set hardly notices the cache."""
FOREIGN_CALLS = 1024
"""So many make the foreign kernel's own sample long enough that starting it does not count."""


class Replay:
    """Calls captured as a CUDA graph. Calling it gives the time of them all."""

    def __init__(self, calls: Sequence[Call]) -> None:
        # A graph holds only addresses, and the calls hold the tensors.
        self._calls = calls
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            for call in calls:
                call()

    def __call__(self) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # The device is busy with this replay while Python queues the one that is timed.
        self._graph.replay()
        start.record()
        self._graph.replay()
        end.record()
        end.synchronize()
        return 1000 * float(start.elapsed_time(end))


def on_processor(calls: Sequence[Call]) -> Sampler:
    def sample() -> float:
        start = time.perf_counter()
        for call in calls:
            call()
        return 1e6 * (time.perf_counter() - start)

    return sample


def start_timer(
    sets: Sequence[Call], device: str, sample_micros: float, foreign: Call | None
) -> Sampler:
    """Goes through the sets of operands in turn, often enough to fill a sample."""
    prepare: Callable[[Sequence[Call]], Sampler] = Replay if device == "cuda" else on_processor
    each_micros = prepare(sets[:4])() / len(sets[:4])
    count = min(MOST_CALLS, math.ceil(sample_micros / each_micros))
    if len(sets) * each_micros <= LONGEST_ROTATION_MICROS:
        count = len(sets) * math.ceil(count / len(sets))
    calls = [sets[index % len(sets)] for index in range(count)]
    if foreign is None:
        alone = prepare(calls)
        return lambda: alone() / count

    together = prepare([step for call in calls for step in (foreign, call)])
    foreign_alone = prepare([foreign] * FOREIGN_CALLS)
    foreign_micros = min(foreign_alone() for _ in range(3)) / FOREIGN_CALLS
    return lambda: together() / count - foreign_micros

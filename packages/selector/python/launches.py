"""Runs a call's kernel on PyTorch's tensors and streams."""

import threading
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .calls import Call, Declined
from .catalog import Card, Catalog
from .driver import Context
from .gpus import Gpus
from .plan import Plan

_ALIGNMENT = 32
_LEAST_COUNTER_BYTES = 4096


class Device:
    """One GPU's kernels and counters."""

    def __init__(self, catalog: Catalog, gpus: Gpus, ordinal: int) -> None:
        self.gpus, self.ordinal = gpus, ordinal
        self.card = Card(catalog, Context(ordinal))
        # Plans are filled in and launched by one thread at a time.
        self.lock = threading.Lock()
        self._counters: dict[tuple[int, int | None], tuple[int, int]] = {}

    def counters(self, size: int, stream: int) -> int:
        """Each stream has its own, and so does each graph, which may be replayed on any stream.

        They are not PyTorch's memory, since its compiled graphs allow nothing to outlive a call.
        """
        context = self.card.context
        key = (stream, context.capture_of(stream) if stream else None)
        address, room = self._counters.get(key, (0, 0))
        if room < size:
            room = max(2 * size, _LEAST_COUNTER_BYTES)
            address = context.allocate_zeros(room, stream)
            self._counters[key] = address, room
        return address


class Launch:
    """A bound plan, and where its operands come from."""

    def __init__(
        self, device: Device, plan: Plan, operands: Sequence[str], call: Call, place: torch.device
    ) -> None:
        self._device, self._plan, self._call, self._place = device, plan, call, place
        self._memories = len(operands) + 2
        used = {operands[at]: at for at in plan.operands_used}
        self._inputs = [(used[name], at) for name, at in call.inputs.items() if name in used]
        self._outputs = [(used[name], *output) for name, output in call.outputs.items()]
        if lacking := used.keys() - {*call.inputs, *call.outputs}:
            raise Declined(f"its kernel needs {' and '.join(sorted(lacking))}")

    def run(self, args: Sequence[Any], out: Tensor | None) -> Any:
        """PyTorch's result, or None if an operand is not aligned."""
        device, plan, call = self._device, self._plan, self._call
        if call.prepare:
            args = call.prepare(*args)
        addresses = [0] * self._memories
        for memory, position in self._inputs:
            address = addresses[memory] = args[position].data_ptr()
            if address % _ALIGNMENT or not address:
                return None
        if out is not None and (out.data_ptr() % _ALIGNMENT or out.data_ptr() in addresses):
            return None
        results, allocate = [], device.gpus.allocator(self._place)
        for memory, shape, strides, dtype in self._outputs:
            if (result := out) is None:
                result = allocate(shape, strides, dtype)
            addresses[memory] = result.data_ptr()
            results.append(result)
        if call.start is not None:
            results[0].copy_(args[call.start])
        if plan.scratch_bytes:
            # PyTorch's allocator lends it next only to later work of this stream or graph.
            scratch = allocate((plan.scratch_bytes,), (1,), torch.uint8)
            addresses[-1] = scratch.data_ptr()
        stream = device.gpus.stream(device.ordinal)
        with device.lock:
            if plan.counter_bytes:
                addresses[-2] = device.counters(plan.counter_bytes, stream)
            plan.run(addresses, stream)
        return call.finish(*results) if call.finish else results[0]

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
# Each stream keeps this much, which spares most calls an allocation.
_KEPT_SCRATCH_BYTES = 4 << 20


class Device:
    """One GPU's kernels, and the memory that outlives their calls.

    That is not PyTorch's memory, since its compiled graphs allow nothing to outlive a call.
    """

    def __init__(self, catalog: Catalog, gpus: Gpus, ordinal: int) -> None:
        self.gpus, self.ordinal = gpus, ordinal
        self.card = Card(catalog, Context(ordinal))
        # Plans are filled in and launched by one thread at a time.
        self.lock = threading.Lock()
        self._counters: dict[tuple[int, int | None], tuple[int, int]] = {}
        self._scratch: dict[int, int] = {}

    def counters(self, size: int, stream: int, capture: int | None = None) -> int:
        """Each stream has its own, and so does each graph, which may be replayed on any stream."""
        address, room = self._counters.get((stream, capture), (0, 0))
        if room < size:
            room = max(2 * size, _LEAST_COUNTER_BYTES)
            address = self.card.context.allocate_zeros(room, stream)
            self._counters[stream, capture] = address, room
        return address

    def scratch(self, size: int, stream: int) -> int:
        """The stream's own, or 0 where that would not do."""
        if not 0 < size <= _KEPT_SCRATCH_BYTES:
            return 0
        if stream not in self._scratch:
            self._scratch[stream] = self.card.context.allocate_zeros(_KEPT_SCRATCH_BYTES, stream)
        return self._scratch[stream]


class Launch:
    """A bound plan, and where its operands come from."""

    def __init__(self, device: Device, plan: Plan, operands: Sequence[str], call: Call) -> None:
        self._device, self._plan, self._call = device, plan, call
        self._operands = len(operands)
        # For each stream, the plan's addresses that stay the same.
        self._kept: dict[int, list[int]] = {}
        used = {operands[at]: at for at in plan.operands_used}
        self._inputs = [(used[name], at) for name, at in call.inputs.items() if name in used]
        self._outputs = [(used[name], output) for name, output in call.outputs.items()]
        if lacking := used.keys() - {*call.inputs, *call.outputs}:
            raise Declined(f"its kernel needs {' and '.join(sorted(lacking))}")

    def _lasting_addresses(self, stream: int, is_capturing: bool) -> list[int]:
        device, plan = self._device, self._plan
        capture = device.card.context.capture_of(stream) if is_capturing else None
        with device.lock:
            counters = device.counters(plan.counter_bytes, stream, capture)
            scratch = 0 if is_capturing else device.scratch(plan.scratch_bytes, stream)
        addresses = [*[0] * self._operands, counters, scratch]
        if not is_capturing:
            self._kept[stream] = addresses.copy()
        return addresses

    def run(self, args: Sequence[Any], out: Tensor | None) -> Any:
        """PyTorch's result, or None if an operand is not aligned."""
        device, plan, call = self._device, self._plan, self._call
        gpus = device.gpus
        if gpus.current() != device.ordinal:
            with gpus.using(device.ordinal):
                return self.run(args, out)
        if call.prepare:
            args = call.prepare(*args)
        stream = gpus.stream(device.ordinal)
        is_capturing = stream != 0 and gpus.is_capturing()
        kept = None if is_capturing else self._kept.get(stream)
        addresses = kept.copy() if kept else self._lasting_addresses(stream, is_capturing)
        for memory, position in self._inputs:
            address = addresses[memory] = args[position].data_ptr()
            if address % _ALIGNMENT or not address:
                return None
        if out is not None and (out.data_ptr() % _ALIGNMENT or out.data_ptr() in addresses):
            return None
        results = []
        for memory, output in self._outputs:
            result = gpus.allocate(*output) if out is None else out
            addresses[memory] = result.data_ptr()
            results.append(result)
        if call.start is not None:
            result.copy_(args[call.start])
        if plan.scratch_bytes and not addresses[-1]:
            # PyTorch's allocator lends it next only to later work of this stream or graph.
            scratch = gpus.allocate((plan.scratch_bytes,), (1,), torch.uint8)
            addresses[-1] = scratch.data_ptr()
        with device.lock:
            plan.run(addresses, stream)
        return result if len(results) == 1 else tuple(results)

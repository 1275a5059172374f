"""One kernel's launches for one problem, worked out once so that a call only fills in addresses."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from .driver import Context, cuda_error, driver

_CLUSTER_ATTRIBUTE, _OVERLAP_ATTRIBUTE = 4, 6
_MAP_BYTES = 128
_PROMOTE_128_BYTES = 2


class _LaunchConfig(ctypes.Structure):
    _fields_ = [
        ("sizes", ctypes.c_uint * 7),
        ("stream", ctypes.c_void_p),
        ("attributes", ctypes.c_char_p),
        ("attribute_count", ctypes.c_uint),
    ]


class _Launch(NamedTuple):
    entry: str
    config: _LaunchConfig
    values: list[Any]


def _c_array(kind: Any, values: Sequence[float]) -> Any:
    return (kind * len(values))(*map(int, values))


class Plan:
    """The generated code describes the launches to it, step by step.

    Its memory is the caller's operands, then counters that kernels expect at zero and leave so,
    and then scratch memory. It serves one thread at a time.
    """

    def __init__(self, context: Context, operands: int) -> None:
        self.units = context.units
        self.counter_bytes = self.scratch_bytes = 0
        self.operands_used: set[int] = set()
        self.is_bound = False
        self._context, self._operands = context, operands
        self._slots = [(memory, 0) for memory in range(operands)]
        self._pointers: list[tuple[ctypes.c_void_p, int, int]] = []
        self._launches: list[_Launch] = []
        self._calls: list[tuple[Any, tuple[object, ...]]] = []
        self._values: list[Any] = []
        self._axes: list[tuple[float, float, float]] = []
        self._windows: list[tuple[float, float, float]] = []

    def _pointer(self, slot: int, offset: float = 0) -> ctypes.c_void_p:
        (memory, start), pointer = self._slots[slot], ctypes.c_void_p()
        self._pointers.append((pointer, memory, start + int(offset)))
        if memory < self._operands:
            self.operands_used.add(memory)
        return pointer

    def scratch(self, size: float, zeroed: int) -> None:
        padded = (int(size) + 255) // 256 * 256
        if zeroed:
            self._slots.append((self._operands, self.counter_bytes))
            self.counter_bytes += padded
        else:
            self._slots.append((self._operands + 1, self.scratch_bytes))
            self.scratch_bytes += padded

    def buffer(self, slot: int, offset: float, _size: float) -> None:
        self._values.append(self._pointer(slot, offset))

    def integer(self, value: float) -> None:
        # The low bytes come first, so one form serves integers of every width.
        self._values.append(ctypes.c_int64(int(value)))

    def single(self, value: float) -> None:
        self._values.append(ctypes.c_float(value))

    def real(self, value: float) -> None:
        self._values.append(ctypes.c_double(value))

    def axis(self, extent: float, stride: float, box: float) -> None:
        self._axes.append((extent, stride, box))

    def window(self, lower: float, upper: float, step: float) -> None:
        self._windows.append((lower, upper, step))

    def map(self, slot: int, element_bytes: int, swizzle_bytes: int) -> None:
        extents, strides, box = ([axis[part] for axis in self._axes] for part in range(3))
        lower, upper, steps = ([window[part] for window in self._windows] for part in range(3))
        self._axes, self._windows = [], []
        room = ctypes.create_string_buffer(2 * _MAP_BYTES)
        aligned = -ctypes.addressof(room) % _MAP_BYTES
        tensor_map = (ctypes.c_char * _MAP_BYTES).from_buffer(room, aligned)
        self._values.append(tensor_map)
        if steps:
            encode = driver().cuTensorMapEncodeIm2col
            corners = [_c_array(ctypes.c_int, corner) for corner in (lower, upper)]
            shape = [*corners, *box[:2], _c_array(ctypes.c_uint32, [1, *steps, 1])]
        else:
            encode = driver().cuTensorMapEncodeTiled
            shape = [_c_array(ctypes.c_uint32, sizes) for sizes in (box, [1] * len(box))]
        sizes = [_c_array(ctypes.c_uint64, sizes) for sizes in (extents, [*strides[1:], 0])]
        # The unsigned types and the swizzles are numbered in order of their sizes.
        tensor = (element_bytes // 2, len(extents), self._pointer(slot), *sizes)
        options = (0, min(swizzle_bytes // 32, 3), _PROMOTE_128_BYTES, 0)
        self._calls.append((encode, (tensor_map, *tensor, *shape, *options)))

    def launch(self, entry: str, *sizes: float) -> None:
        *grid_and_block, x, y, z, shared_bytes, overlaps = (int(size) for size in sizes)
        attributes = []
        if x * y * z > 1:
            attributes.append(struct.pack("I4x3I52x", _CLUSTER_ATTRIBUTE, x, y, z))
        if overlaps and self._context.can_overlap:
            attributes.append(struct.pack("I4xI60x", _OVERLAP_ATTRIBUTE, 1))
        words = _c_array(ctypes.c_uint, [*grid_and_block, shared_bytes])
        config = _LaunchConfig(words, None, b"".join(attributes), len(attributes))
        self._launches.append(_Launch(entry, config, self._values))
        self._values = []

    def bind(self, module: ctypes.c_void_p) -> None:
        """Finds the launches' functions, once all the steps are taken."""
        calls = []
        for entry, config, values in self._launches:
            function = self._context.function(module, entry, config.sizes[6])
            addresses = _c_array(ctypes.c_void_p, [ctypes.addressof(value) for value in values])
            arguments = (ctypes.byref(config), function, addresses, None)
            calls.append((driver().cuLaunchKernelEx, arguments))
        self._calls += calls
        self.is_bound = True

    def run(self, addresses: Sequence[int], stream: int) -> None:
        if not self._context.is_current():
            with self._context.entered():
                return self.run(addresses, stream)
        for pointer, memory, offset in self._pointers:
            pointer.value = addresses[memory] + offset
        for launch in self._launches:
            launch.config.stream = stream
        for function, arguments in self._calls:
            if status := function(*arguments):
                raise cuda_error(function.__name__, status)

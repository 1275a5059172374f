"""One kernel's launches for one problem, worked out once so that a call only fills in addresses."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .driver import Context, call_driver, cuda_error, driver

_CLUSTER_ATTRIBUTE, _OVERLAP_ATTRIBUTE = 4, 6
_MAP_BYTES = 128
_PROMOTE_128_BYTES = 2
_MOST_ENCODINGS = 1024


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


class _TensorMap(NamedTuple):
    """A kernel's argument that describes a matrix, and has to be encoded for each address."""

    memory: int
    value: Any
    # A model's calls come back to the same few addresses.
    encodings: dict[int, bytes]
    encode: Callable[[int], None]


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
        self._maps: list[_TensorMap] = []
        self._calls: list[tuple[object, ...]] = []
        self._stream: int | None = 0
        self._launch_kernel = driver().cuLaunchKernelEx
        self._values: list[Any] = []
        self._axes: list[tuple[float, float, float]] = []
        self._windows: list[tuple[float, float, float]] = []

    def _use(self, slot: int) -> tuple[int, int]:
        memory, start = self._slots[slot]
        if memory < self._operands:
            self.operands_used.add(memory)
        return memory, start

    def scratch(self, size: float, zeroed: int) -> None:
        padded = (int(size) + 255) // 256 * 256
        if zeroed:
            self._slots.append((self._operands, self.counter_bytes))
            self.counter_bytes += padded
        else:
            self._slots.append((self._operands + 1, self.scratch_bytes))
            self.scratch_bytes += padded

    def buffer(self, slot: int, offset: float, _size: float) -> None:
        (memory, start), pointer = self._use(slot), ctypes.c_void_p()
        self._pointers.append((pointer, memory, start + int(offset)))
        self._values.append(pointer)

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
            function = "cuTensorMapEncodeIm2col"
            corners = [_c_array(ctypes.c_int, corner) for corner in (lower, upper)]
            shape = [*corners, *box[:2], _c_array(ctypes.c_uint32, [1, *steps, 1])]
        else:
            function = "cuTensorMapEncodeTiled"
            shape = [_c_array(ctypes.c_uint32, sizes) for sizes in (box, [1] * len(box))]
        sizes = [_c_array(ctypes.c_uint64, sizes) for sizes in (extents, [*strides[1:], 0])]
        # The unsigned types and the swizzles are numbered in order of their sizes.
        element, swizzle = element_bytes // 2, min(swizzle_bytes // 32, 3)
        layout = (*sizes, *shape, 0, swizzle, _PROMOTE_128_BYTES, 0)
        memory, start = self._use(slot)
        encodings: dict[int, bytes] = {}

        def encode(address: int) -> None:
            first = ctypes.c_void_p(address + start)
            call_driver(function, tensor_map, element, len(extents), first, *layout)
            if len(encodings) >= _MOST_ENCODINGS:
                encodings.clear()
            encodings[address] = tensor_map.raw

        self._maps.append(_TensorMap(memory, tensor_map, encodings, encode))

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
        calls: list[tuple[object, ...]] = []
        for entry, config, values in self._launches:
            function = self._context.function(module, entry, config.sizes[6])
            addresses = _c_array(ctypes.c_void_p, [ctypes.addressof(value) for value in values])
            calls.append((ctypes.byref(config), function, ctypes.byref(addresses), None))
        self._calls, self.is_bound = calls, True

    def run(self, addresses: Sequence[int], stream: int | None) -> None:
        if not self._context.is_current():
            with self._context.entered():
                return self.run(addresses, stream)
        for pointer, memory, offset in self._pointers:
            pointer.value = addresses[memory] + offset
        for memory, tensor_map, encodings, encode in self._maps:
            if encoding := encodings.get(addresses[memory]):
                tensor_map.raw = encoding
            else:
                encode(addresses[memory])
        if stream != self._stream:
            for launch in self._launches:
                launch.config.stream = stream
            self._stream = stream
        for arguments in self._calls:
            if status := self._launch_kernel(*arguments):
                raise cuda_error("cuLaunchKernelEx", status)

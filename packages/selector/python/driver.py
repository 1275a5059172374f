"""CUDA's driver API, through ctypes."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterator
from contextlib import contextmanager

_MULTIPROCESSORS, _MAJOR, _MINOR = 16, 75, 76
_MAX_DYNAMIC_SHARED_BYTES = 8
_RELAXED_CAPTURE = 2


@functools.cache
def driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def cuda_error(function: str, status: int) -> RuntimeError:
    text = ctypes.c_char_p()
    driver().cuGetErrorString(status, ctypes.byref(text))
    return RuntimeError(f"{function} gave CUDA error {status}: {(text.value or b'?').decode()}")


def call_driver(function: str, *arguments: object) -> None:
    if status := getattr(driver(), function)(*arguments):
        raise cuda_error(function, status)


def _ask_integer(function: str, *arguments: object) -> int:
    value = ctypes.c_int()
    call_driver(function, ctypes.byref(value), *arguments)
    return value.value


def _ask_handle(function: str, *arguments: object) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    call_driver(function, ctypes.byref(handle), *arguments)
    return handle


class Context:
    """A CUDA context, with what a launch needs to know of its card."""

    def __init__(self, ordinal: int | None = None) -> None:
        """A card's primary context. By default it is the current one, or else the first card's."""
        call_driver("cuInit", 0)
        self.handle = _ask_handle("cuCtxGetCurrent")
        if ordinal is None and self.handle:
            device = _ask_integer("cuCtxGetDevice")
        else:
            device = _ask_integer("cuDeviceGet", ordinal or 0)
            self.handle = _ask_handle("cuDevicePrimaryCtxRetain", device)
        major, minor, self.units = (
            _ask_integer("cuDeviceGetAttribute", attribute, device)
            for attribute in (_MAJOR, _MINOR, _MULTIPROCESSORS)
        )
        self.capability = 10 * major + minor
        self.driver_version = _ask_integer("cuDriverGetVersion")
        # A driver before CUDA 12.3 cannot capture overlapped launches in a graph.
        self.can_overlap = self.driver_version >= 12030
        self._shared_bytes: dict[int | None, int] = {}
        self._current = ctypes.c_void_p()
        self._ask_current = functools.partial(driver().cuCtxGetCurrent, ctypes.byref(self._current))

    def is_current(self) -> bool:
        """For one thread at a time."""
        self._ask_current()
        return self._current.value == self.handle.value

    @contextmanager
    def entered(self) -> Iterator[None]:
        call_driver("cuCtxPushCurrent_v2", self.handle)
        try:
            yield
        finally:
            _ask_handle("cuCtxPopCurrent_v2")

    @contextmanager
    def _outside_capture(self) -> Iterator[None]:
        """For what is no work of a stream's, and so may happen while one is being captured."""
        mode = ctypes.c_int(_RELAXED_CAPTURE)
        call_driver("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))
        try:
            with self.entered():
                yield
        finally:
            call_driver("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))

    def load(self, cubin: bytes) -> ctypes.c_void_p:
        with self._outside_capture():
            return _ask_handle("cuModuleLoadData", cubin)

    def function(self, module: ctypes.c_void_p, entry: str, shared_bytes: int) -> ctypes.c_void_p:
        with self._outside_capture():
            function = _ask_handle("cuModuleGetFunction", module, entry.encode())
            # The limit only rises, since earlier plans go on launching the same function.
            if shared_bytes > self._shared_bytes.get(function.value, 0):
                call_driver("cuFuncSetAttribute", function, _MAX_DYNAMIC_SHARED_BYTES, shared_bytes)
                self._shared_bytes[function.value] = shared_bytes
        return function

    def allocate_zeros(self, size: int, stream: int) -> int:
        """Memory that is never freed, and that the stream clears before its next work."""
        with self._outside_capture():
            memory = _ask_handle("cuMemAlloc_v2", ctypes.c_size_t(size))
            call_driver(
                "cuMemsetD8Async", memory, 0, ctypes.c_size_t(size), ctypes.c_void_p(stream)
            )
        return memory.value or 0

    def capture_of(self, stream: int) -> int | None:
        """The number of the graph capture that a stream is part of."""
        status, number = ctypes.c_int(), ctypes.c_uint64()
        answers = ctypes.byref(status), ctypes.byref(number), None, None, None
        call_driver("cuStreamGetCaptureInfo_v2", ctypes.c_void_p(stream), *answers)
        return number.value if status.value else None

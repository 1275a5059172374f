"""Compiles kernels with NVRTC."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .cache import read_cache, write_cache

_OLDEST_CUDA = 12


def _nvrtc_files(driver_version: int) -> Iterator[str]:
    """A driver runs what any NVRTC up to its own compiles. The loader does not see pip's copies."""
    for major in range(driver_version // 1000, _OLDEST_CUDA - 1, -1):
        name = f"libnvrtc.so.{major}"
        for folder in sys.path:
            yield from map(str, Path(folder).glob(f"nvidia/*/lib/{name}"))
        yield name


def _load_nvrtc(named: str | None, driver_version: int) -> ctypes.CDLL:
    for file in [named] if named else _nvrtc_files(driver_version):
        with suppress(OSError):
            # NVRTC asks the loader for its second half by name, which is not looked for beside it.
            if os.path.isabs(file):
                for builtins in Path(file).parent.glob("libnvrtc-builtins.so.*"):
                    ctypes.CDLL(str(builtins))
            return ctypes.CDLL(file)
    wanted = named or f"NVRTC {_OLDEST_CUDA} or later for a CUDA {driver_version // 1000} driver"
    raise RuntimeError(
        f"cannot load {wanted}; install nvidia-cuda-nvrtc, or name its file in KERNELPICK_NVRTC"
    )


class Compiler:
    """Several threads may compile at once. Cubins are kept on disk."""

    def __init__(self, architecture: str, driver_version: int, nvrtc: str | None = None) -> None:
        self._nvrtc = _load_nvrtc(nvrtc or os.environ.get("KERNELPICK_NVRTC"), driver_version)
        self._options = [f"--gpu-architecture={architecture}".encode(), b"--std=c++17"]
        major, minor = ctypes.c_int(), ctypes.c_int()
        self._nvrtc.nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
        self._version = f"NVRTC {major.value}.{minor.value}"

    def compile(self, source: str) -> bytes:
        key = (self._version, self._options, source)
        cubin = read_cache("cubin", key)
        if cubin is None:
            cubin = self._build(source)
            write_cache("cubin", key, cubin)
        return cubin

    def _build(self, source: str) -> bytes:
        nvrtc, program = self._nvrtc, ctypes.c_void_p()
        options = (ctypes.c_char_p * len(self._options))(*self._options)
        text = source.encode()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), text, b"kernel.cu", 0, None, None)
        try:
            if status := nvrtc.nvrtcCompileProgram(program, len(options), options):
                log = self._receive("ProgramLog", program).rstrip(b"\0\n").decode(errors="replace")
                raise RuntimeError(f"{self._version} gave error {status}:\n{log}")
            return self._receive("CUBIN", program)
        finally:
            nvrtc.nvrtcDestroyProgram(ctypes.byref(program))

    def _receive(self, what: str, program: ctypes.c_void_p) -> bytes:
        size = ctypes.c_size_t()
        getattr(self._nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        room = ctypes.create_string_buffer(size.value)
        getattr(self._nvrtc, f"nvrtcGet{what}")(program, room)
        return room.raw

"""Launches, on PyTorch's stream, the very kernel that kernelpick puts between its own calls."""

import ctypes
from typing import TypedDict

import torch


class Launch(TypedDict):
    cubin: str
    entry: str
    grid: list[int]
    block: list[int]
    bytes: int


class ForeignKernel:
    def __init__(self, launch: Launch) -> None:
        # Allocating first makes PyTorch's context the current one.
        self._memory = torch.zeros(launch["bytes"], dtype=torch.uint8, device="cuda")
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._geometry = [*launch["grid"], *launch["block"]]
        module, self._function = ctypes.c_void_p(), ctypes.c_void_p()
        self._call("cuModuleLoad", ctypes.byref(module), launch["cubin"].encode())
        entry = launch["entry"].encode()
        self._call("cuModuleGetFunction", ctypes.byref(self._function), module, entry)
        # The driver loads a kernel at its first launch, which must not fall inside a capture.
        self()

    def __call__(self) -> None:
        address = ctypes.c_void_p(self._memory.data_ptr())
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(address))
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        self._call("cuLaunchKernel", self._function, *self._geometry, 0, stream, arguments, None)

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise RuntimeError(f"{name} gave CUDA error {status}")

"""Prints samples of the pointwise problems that `enable(model)` makes, for `export` to read."""

from collections.abc import Iterator

import torch
from recorder import pointwise
from recorder.calls import Call


def beside_products(dtype: torch.dtype) -> Iterator[Call]:
    hidden = torch.empty(64, 4096, dtype=dtype)
    for activation in ("silu", "gelu", "geluTanh"):
        yield pointwise.gate(hidden, hidden, activation)
    yield pointwise.activate(hidden, "geluTanh")
    heads = torch.empty(2, 8, 8, 128, dtype=dtype).transpose(1, 2)
    angles = torch.empty(1, 8, 128, dtype=dtype)
    yield pointwise.rotary(heads, angles, angles)


def beside_convolutions(dtype: torch.dtype) -> Iterator[Call]:
    """With channels first, with channels last, and for images that are no whole vectors."""
    vector = torch.empty(64, dtype=dtype)
    even, odd = (torch.empty(2, 64, side, side, dtype=dtype) for side in (8, 7))
    for x in (even, even.to(memory_format=torch.channels_last), odd):
        for activation, residual in ((None, None), ("relu", None), ("relu", x)):
            yield pointwise.batch_norm(x, *[vector] * 4, 1e-5, activation, residual)


for op, samples in (("gemm", beside_products), ("conv", beside_convolutions)):
    for dtype in (torch.float16, torch.bfloat16, torch.float32):
        for call in samples(dtype):
            print(op, call.text)

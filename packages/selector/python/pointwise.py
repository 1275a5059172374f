"""Chains of PyTorch's pointwise operators, each as one `elementwise` problem."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from .calls import Call, Declined, Fields, dense, dense_like, is_vector, require, shared_type


def _fields(formula: str, element: str, extents: Sequence[int], **views: Sequence[int]) -> Fields:
    """Extents and strides run from the innermost axis."""
    fields: Fields = {"formula": formula, "rank": len(extents), "yType": element}
    fields |= {f"n{axis}": extent for axis, extent in enumerate(extents)}
    for name, strides in views.items():
        fields[f"{name}Type"] = element
        fields |= {f"{name}{axis}": stride for axis, stride in enumerate(strides) if stride}
    return fields


def _row_stride(x: Tensor) -> int:
    """The distance between rows, which is more than their length in half of a split tensor."""
    try:
        rows = x.view(-1, x.shape[-1])
    except RuntimeError:
        raise Declined("its rows are not evenly spaced") from None
    require(rows.stride(1) == 1, "its rows have gaps")
    return rows.stride(0) if len(rows) > 1 else rows.shape[1]


def activate(x: Tensor, activation: str) -> Call:
    require(x.is_contiguous(), "its input is not contiguous")
    fields = _fields(f"{activation}(a)", shared_type(x), [x.numel()], a=[1])
    return Call("elementwise", fields, {"a": 0}, {"y": dense(x.shape, x.dtype)})


def gate(gates: Tensor, values: Tensor, activation: str) -> Call:
    """activation(gates) * values, as in the middle of a gated MLP."""
    require(gates.dim() > 0 and gates.shape == values.shape, "its operands are broadcast")
    element, width = shared_type(gates, values), gates.shape[-1]
    views = {"a": (1, _row_stride(gates)), "b": (1, _row_stride(values))}
    fields = _fields(f"mul({activation}(a);b)", element, (width, gates.numel() // width), **views)
    return Call("elementwise", fields, {"a": 0, "b": 1}, {"y": dense(gates.shape, gates.dtype)})


def rotary(x: Tensor, cos: Tensor, sin: Tensor) -> Call:
    """x is [batch, head, token, size]. `b` views its other half, and `e` is 0 or 2 by the half."""
    batch, heads, tokens, size = x.shape
    half, result = size // 2, dense_like(x)
    require(size % 2 == 0, "its heads have no two halves")

    def view(strides: Sequence[int]) -> list[int]:
        require(strides[3] == 1, "its rows have gaps")
        return [1, half, *(strides[axis] * (x.shape[axis] > 1) for axis in (1, 2, 0))]

    a, y = view(x.stride()), view(result.strides)
    c, d = (view(angles[:, None].expand(x.shape).stride()) for angles in (cos, sin))
    fields = _fields(
        "add(mul(a;c);mul(mul(b;d);sub(e;1)))",
        shared_type(x, cos, sin),
        (half, 2, heads, tokens, batch),
        a=a,
        b=[1, -half, *a[2:]],
        c=c,
        d=d,
    )
    fields |= {"bOffset": half, "eType": "index", "e1": 2}
    fields |= {f"y{axis}": stride for axis, stride in enumerate(y) if stride}
    return Call("elementwise", fields, {"a": 0, "b": 0, "c": 1, "d": 2}, {"y": result})


def batch_norm(
    x: Tensor,
    mean: Tensor | None,
    variance: Tensor | None,
    scale: Tensor | None,
    bias: Tensor | None,
    epsilon: float,
    activation: str | None = None,
    residual: Tensor | None = None,
) -> Call:
    """With stored statistics. Any residual is added before the activation."""
    require(x.dim() == 4, "its input is not a batch of images")
    batch, channels, pixels = len(x), x.shape[1], math.prod(x.shape[2:])
    vectors = (mean, variance, scale, bias)
    are_whole = all(vector is not None and is_vector(vector, channels) for vector in vectors)
    require(are_whole, "it lacks statistics or weights")
    require(0 < epsilon < math.inf, "its epsilon is not positive")
    layout = torch.contiguous_format if x.is_contiguous() else torch.channels_last
    for images in (x, x if residual is None else residual):
        is_dense = images.shape == x.shape and images.is_contiguous(memory_format=layout)
        require(is_dense, "its images are not dense, or lie differently")

    is_by_channel = layout == torch.contiguous_format and pixels > 1
    inner, outer = (pixels, channels) if is_by_channel else (channels, pixels)
    whole, each = (1, inner, inner * outer), (0, 1) if is_by_channel else (1,)
    formula = f"add(mul(sub(a;b);mul(rsqrt(add(c;{epsilon!r}));d));e)"
    views = {"a": whole, **dict.fromkeys("bcde", each)}
    inputs = {name: position for position, name in enumerate(views)}
    if residual is not None:
        formula, views["f"], inputs["f"] = f"add({formula};f)", whole, 7
    if activation:
        formula = f"{activation}({formula})"
    fields = _fields(formula, shared_type(x, *vectors, residual), (inner, outer, batch), **views)
    return Call("elementwise", fields, inputs, {"y": dense_like(x)})

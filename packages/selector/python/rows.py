"""Norms, softmax and TopK, which work on the rows of a contiguous tensor."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from .calls import Call, Fields, dense, dense_like, present, require, shared_type


def _axis(x: Tensor, dim: int) -> int:
    require(x.is_contiguous(), "its input is not contiguous")
    require(-x.dim() <= dim < x.dim(), "it has no such axis")
    return dim % x.dim()


def _norm(
    kind: str,
    x: Tensor,
    shape: Sequence[int],
    scale: Tensor | None,
    bias: Tensor | None,
    epsilon: float,
) -> Call:
    require(shape and x.shape[_axis(x, -len(shape)) :] == tuple(shape), "its shapes do not fit")
    for vector in (scale, bias):
        fits = vector is None or (vector.shape == tuple(shape) and vector.is_contiguous())
        require(fits, "its weights are not a contiguous row")
    require(0 <= epsilon < math.inf, "its epsilon is negative")
    n = math.prod(shape)
    fields: Fields = {
        "rows": x.numel() // n,
        "n": n,
        "kind": kind,
        "type": shared_type(x, scale, bias),
        "epsilon": epsilon,
        "scale": scale is not None,
        "bias": bias is not None,
    }
    inputs = {"input": 0} | present(scale=(2, scale), bias=(3, bias))
    return Call("norm", fields, inputs, {"output": dense(x.shape, x.dtype)})


def layer_norm(
    x: Tensor,
    shape: Sequence[int],
    scale: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-5,
    _cudnn: bool = True,
) -> Call:
    return _norm("layer", x, shape, scale, bias, epsilon)


def residual_layer_norm(
    x: Tensor,
    shape: Sequence[int],
    scale: Tensor | None,
    bias: Tensor | None,
    epsilon: float,
    residual: Tensor,
) -> Call:
    call = layer_norm(x, shape, scale, bias, epsilon)
    shared_type(x, residual)
    require(residual.shape == x.shape and residual.is_contiguous(), "its residual lies otherwise")
    fields = call.fields | {"residual": True}
    return replace(call, fields=fields, inputs={**call.inputs, "residual": 5})


def rms_norm(
    x: Tensor, shape: Sequence[int], scale: Tensor | None = None, epsilon: float | None = None
) -> Call:
    # PyTorch's default is that of the type in which it sums.
    usual = torch.finfo(torch.float32).eps
    return _norm("rms", x, shape, scale, None, usual if epsilon is None else epsilon)


def spelt_rms_norm(x: Tensor, scale: Tensor, epsilon: float) -> Call:
    """Pointwise steps keep the order of the rows, as of heads that were transposed."""
    result = dense_like(x)
    order = sorted(range(x.dim() - 1), key=lambda axis: -result.strides[axis])
    call = rms_norm(x.permute(*order, -1), x.shape[-1:], scale, epsilon)
    return replace(call, inputs={"input": 0, "scale": 1}, outputs={"output": result})


def softmax(x: Tensor, dim: int, widens: bool, *, log: bool = False) -> Call:
    n = x.shape[axis := _axis(x, dim)]
    require(math.prod(x.shape[axis:]) == n, "it is not along the last axis")
    require(not widens, "its result is of a wider type")
    fields: Fields = {"rows": x.numel() // n, "n": n, "type": shared_type(x), "log": log}
    return Call("softmax", fields, {"input": 0}, {"output": dense(x.shape, x.dtype)})


def log_softmax(x: Tensor, dim: int, widens: bool) -> Call:
    return softmax(x, dim, widens, log=True)


def topk(x: Tensor, k: int, dim: int = -1, largest: bool = True, _sorted: bool = True) -> Call:
    n = x.shape[axis := _axis(x, dim)]
    require(0 < k <= n, "its k is 0, or out of range")
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    fields: Fields = {
        "rows": math.prod(before),
        "n": n,
        "k": k,
        "inner": math.prod(after),
        "type": shared_type(x),
        "largest": largest,
    }
    shape = (*before, k, *after)
    # The export has made its kernels write PyTorch's type of index.
    outputs = {"values": dense(shape, x.dtype), "indices": dense(shape, torch.int64)}
    return Call("topk", fields, {"input": 0}, outputs)

"""Matrix products as `gemm` problems.

PyTorch's row-major y = x @ w is our column-major C = A · B, with A = wᵀ and B = xᵀ.
"""

import math
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from .calls import Call, Fields, dense, is_vector, present, require, shared_type
from .internals import fp32_precision

_SCALE_BLOCK = 128

matmul_precision = partial(fp32_precision, "cuda", "matmul")


def _product_type(*tensors: Tensor | None) -> str:
    name = shared_type(*tensors, wide=True)
    return "tf32" if name == "f32" and matmul_precision() == "tf32" else name


def _placement(operand: str, matrix: Tensor) -> Fields:
    """How a matrix, or a batch of them, lies in memory."""
    (rows, columns), (down, across) = matrix.shape[-2:], matrix.stride()[-2:]
    if (across == 1 or columns == 1) and (down >= columns or rows == 1):
        transpose, lines, length, leading = "N", rows, columns, down
    else:
        is_by_column = (down == 1 or rows == 1) and (across >= rows or columns == 1)
        require(is_by_column, "a matrix has neither contiguous rows nor contiguous columns")
        transpose, lines, length, leading = "T", columns, rows, across
    fields: Fields = {f"trans{operand}": transpose}
    if lines == 1:
        leading = length
    if leading != length:
        fields[f"ld{operand.lower()}"] = leading
    if matrix.dim() == 3 and len(matrix) > 1 and matrix.stride(0) != lines * leading:
        fields[f"stride{operand}"] = matrix.stride(0)
    return fields


def _geometry(x: Tensor, w: Tensor, dimensions: int = 2) -> Fields:
    fits = x.dim() == w.dim() == dimensions and x.shape[:-2] == w.shape[:-2]
    require(fits and x.shape[-1] == w.shape[-2], "its shapes do not fit")
    sizes: Fields = {"m": w.shape[-1], "n": x.shape[-2], "k": x.shape[-1]}
    if dimensions == 3:
        sizes["batch"] = len(x)
    return sizes | _placement("A", w) | _placement("B", x)


def mm(x: Tensor, w: Tensor) -> Call:
    fields = _geometry(x, w) | {"type": _product_type(x, w)}
    return Call("gemm", fields, {"b": 0, "a": 1}, {"c": dense((len(x), w.shape[1]), x.dtype)})


def bmm(x: Tensor, w: Tensor) -> Call:
    fields = _geometry(x, w, 3) | {"type": _product_type(x, w)}
    return Call("gemm", fields, {"b": 0, "a": 1}, {"c": dense((*x.shape[:2], w.shape[2]), x.dtype)})


def addmm(addend: Tensor, x: Tensor, w: Tensor, *, beta: float = 1, alpha: float = 1) -> Call:
    fields = _geometry(x, w) | {"type": _product_type(addend, x, w)}
    require(math.isfinite(alpha) and math.isfinite(beta), "a factor is not finite")
    if alpha != 1:
        fields["alpha"] = alpha
    inputs, outputs = {"b": 1, "a": 2}, {"c": dense((len(x), w.shape[1]), x.dtype)}
    # This raises, as PyTorch would, if the addend cannot be broadcast.
    down, across = addend.expand(outputs["c"].shape).stride()
    if beta == 0:
        return Call("gemm", fields, inputs, outputs)
    if beta == 1 and across == 1 and (down == 0 or len(x) == 1):
        return Call("gemm", fields | {"bias": True}, inputs | {"bias": 0}, outputs)
    return Call("gemm", fields | {"beta": beta}, inputs, outputs, start=0)


def scaled_mm(
    x: Tensor,
    w: Tensor,
    x_scales: Tensor,
    w_scales: Tensor,
    bias: Tensor | None = None,
    scale_result: Tensor | None = None,
    out_dtype: torch.dtype | None = None,
    _fast_sums: bool = False,
) -> Call:
    fields = _geometry(x, w)
    (n, k), m = x.shape, w.shape[1]
    require(x.dtype == w.dtype == torch.float8_e4m3fn, "its factors are not both e4m3")
    require((fields["transA"], fields["transB"]) == ("T", "N"), "its factors do not lie along k")
    require(scale_result is None, "it scales its result")
    require(shared_type(x_scales, w_scales) == "f32", "its scales are not f32")
    result = torch.empty(0, dtype=out_dtype or x.dtype, device="meta")
    fields |= {"type": "f8", "typeC": shared_type(result, bias)}

    depth, width = math.ceil(k / _SCALE_BLOCK), math.ceil(m / _SCALE_BLOCK)
    shapes = (x_scales.shape, w_scales.shape)
    if x_scales.numel() == w_scales.numel() == 1:
        fields["scales"] = "tensor"
    elif shapes == ((n, 1), (1, m)) and x_scales.is_contiguous() and w_scales.is_contiguous():
        fields["scales"] = "row"
    else:
        in_blocks = shapes == ((n, depth), (depth, width))
        is_dense = in_blocks and x_scales.T.is_contiguous() and w_scales.T.is_contiguous()
        require(is_dense, "its scales are not by tensor, by row, or in blocks of 128")
        fields["scales"] = "block"
    if bias is not None:
        require(is_vector(bias, m), "its bias is not a contiguous vector")
        fields["bias"] = True
    inputs = {"b": 0, "a": 1, "scaleB": 2, "scaleA": 3} | present(bias=(4, bias))
    return Call("gemm", fields, inputs, {"c": dense((n, m), result.dtype)})


def _layer(x: Tensor, outputs: int, inputs: int, bias: Tensor | None) -> Call:
    """A linear layer whose first three arguments are its input, weights and bias."""
    require(x.dim() > 0 and x.shape[-1] == inputs, "its shapes do not fit")
    require(x.is_contiguous(), "its input is not contiguous")
    fields: Fields = {"m": outputs, "n": x.numel() // inputs, "k": inputs}
    if bias is not None:
        require(is_vector(bias, outputs), "its bias is not a contiguous vector")
        fields["bias"] = True
    operands = {"b": 0, "a": 1} | present(bias=(2, bias))
    return Call("gemm", fields, operands, {"c": dense((*x.shape[:-1], outputs), x.dtype)})


def linear(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str | None = None
) -> Call:
    require(weight.dim() == 2, "its weights are not a matrix")
    call = _layer(x, len(weight), weight.shape[1], bias)
    more: Fields = {"type": _product_type(x, weight, bias)}
    if activation:
        more["activation"] = activation
    return replace(call, fields=call.fields | _placement("A", weight.T) | more)


def int4_linear(
    x: Tensor, packed: Tensor, bias: Tensor | None, scales: Tensor, outputs: int
) -> Call:
    """The weights and scales are packed, as [rows of tiles, blocks, a tile's part]."""
    block = 2 * packed.shape[2] // scales.shape[2]
    call = _layer(x, outputs, block * scales.shape[1], bias)
    require(packed.is_contiguous() and scales.is_contiguous(), "its weights are not contiguous")
    more: Fields = {
        "type": shared_type(x, scales, bias),
        "typeA": "q4",
        "transA": "T",
        "blockSize": block,
        "weightLayout": "packed",
    }
    return replace(call, fields=call.fields | more, inputs={**call.inputs, "scales": 3})

"""How PyTorch solves each operation.

A way takes a problem's fields and its inputs, which are flat tensors named and laid out as our
operands are. It prepares what a model would prepare once, and returns the call that is timed. That
gives the outputs by name, as views whose order of axes is our layout. A way that does not suit a
problem returns None. The fastest way counts.
"""

from collections.abc import Callable, Mapping
from types import SimpleNamespace as Problem

import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

Tensors = Mapping[str, torch.Tensor]
Solve = Callable[[], Tensors]
Way = Callable[[Problem, Tensors], Solve | None]


def topk(p: Problem, t: Tensors) -> Solve:
    scores = t["input"].view(p.rows, p.n, p.inner).squeeze(2)
    # PyTorch leaves the order of ties open, so its indices are not compared.
    return lambda: {"values": torch.topk(scores, p.k, dim=1, largest=p.largest).values}


def softmax(p: Problem, t: Tensors) -> Solve:
    rows = t["input"].view(p.rows, p.n)
    function = torch.log_softmax if p.log else torch.softmax
    return lambda: {"output": function(rows, 1)}


def norm(p: Problem, t: Tensors) -> Solve | None:
    if p.residual or (p.kind == "rms" and p.bias):
        return None
    rows, scale, bias = t["input"].view(p.rows, p.n), t.get("scale"), t.get("bias")
    if p.kind == "rms":
        return lambda: {"output": F.rms_norm(rows, [p.n], scale, p.epsilon)}
    return lambda: {"output": F.layer_norm(rows, [p.n], scale, bias, p.epsilon)}


def attention(backend: SDPBackend) -> Way:
    def way(p: Problem, t: Tensors) -> Solve | None:
        # PyTorch aligns a causal mask to the first key, and we to the last.
        causal = p.causal and p.queries > 1
        if p.mask != "none" or p.lengths or p.window or p.softCap:
            return None
        if causal and p.queries != p.keys:
            return None
        if backend == SDPBackend.CUDNN_ATTENTION and not t["q"].is_cuda:
            return None

        def strided(name: str, heads: int, tokens: int, size: int) -> torch.Tensor:
            strides = [getattr(p, f"{name}{axis}Stride") for axis in ("Batch", "Head", "Token")]
            shape = (p.batch, heads, tokens, size)
            return t[name].as_strided(shape, (*strides, 1), getattr(p, f"{name}Offset"))

        q = strided("q", p.heads, p.queries, p.headSize)
        k = strided("k", p.kvHeads, p.keys, p.headSize)
        v = strided("v", p.kvHeads, p.keys, p.valueSize)

        def solve() -> Tensors:
            with sdpa_kernel(backend):
                o = F.scaled_dot_product_attention(
                    q, k, v, is_causal=causal, scale=p.scale or None, enable_gqa=p.heads > p.kvHeads
                )
            return {"o": o if p.layout == "heads" else o.transpose(1, 2)}

        return solve

    return way


def channels_second(
    flat: torch.Tensor, layout: str, shape: tuple[int, int, int, int]
) -> torch.Tensor:
    outer, channels, height, width = shape
    if layout == "nhwc":
        return flat.view(outer, height, width, channels).permute(0, 3, 1, 2)
    if layout == "packed":
        blocks = flat.view(-1, height, width, channels, 8).permute(0, 4, 3, 1, 2)
        return blocks.flatten(0, 1)[:outer]
    return flat.view(shape)


def conv(memory: torch.memory_format) -> Way:
    """cuDNN gets its operands in this layout whatever ours is, and already padded if unevenly."""

    def way(p: Problem, t: Tensors) -> Solve | None:
        if p.transposed or p.residual or p.activation != "none":
            return None
        torch.backends.cudnn.benchmark = True
        torch.backends.cudnn.allow_tf32 = p.type == "tf32"
        images = channels_second(t["input"], p.layout, (p.batch, p.channels, p.height, p.width))
        shape = (p.filters, p.channels // p.groups, p.kernel, p.kernelWidth)
        weights = channels_second(t["weights"], p.weightLayout, shape)
        padding = (p.pad, p.padLeft)
        if padding != (p.padBottom, p.padRight):
            images, padding = F.pad(images, (p.padLeft, p.padRight, p.pad, p.padBottom)), (0, 0)
        images, weights = (each.contiguous(memory_format=memory) for each in (images, weights))
        stride, dilation = (p.stride, p.strideWidth), (p.dilation, p.dilationWidth)

        def solve() -> Tensors:
            output = F.conv2d(images, weights, t.get("bias"), stride, padding, dilation, p.groups)
            return {"output": output if p.outputLayout == "nchw" else output.permute(0, 2, 3, 1)}

        return solve

    return way


def nibbles(p: Problem, t: Tensors) -> tuple[torch.Tensor, torch.Tensor] | None:
    """Plain 4-bit weights as [m, k] numbers whose zero point is 8, and their [m, blocks] scales."""
    has_epilogue = p.bias or p.activation != "none" or (p.alpha, p.beta) != (1, 0)
    if p.typeA != "q4" or p.zeroPoints or has_epilogue or p.k % p.blockSize:
        return None
    numbers = torch.stack([t["a"] & 15, t["a"] >> 4], 1)
    if p.weightLayout == "rows":
        return numbers.view(p.m, p.k), t["scales"].view(p.m, -1)
    tiles = -(-p.m // 64)
    in_rows = numbers.view(tiles, -1, 4, 2, 8, 4, 4, 2, 2, 2).permute(0, 2, 4, 9, 1, 3, 6, 8, 5, 7)
    scales = t["scales"].view(tiles, -1, 64).transpose(1, 2).flatten(0, 1)
    return in_rows.reshape(64 * tiles, -1)[: p.m, : p.k], scales[: p.m, : p.k // p.blockSize]


def dequantised_gemm(p: Problem, t: Tensors) -> Solve | None:
    if (found := nibbles(p, t)) is None:
        return None
    numbers, scales = found
    blocks = numbers.reshape(-1, p.blockSize).to(t["b"].dtype) - 8
    weights, inputs = (blocks * scales.reshape(-1, 1)).view(p.m, p.k), t["b"].view(p.n, p.k)
    return lambda: {"c": F.linear(inputs, weights)}


def int4_gemm(p: Problem, t: Tensors) -> Solve | None:
    if (found := nibbles(p, t)) is None or p.type != "bf16" or not t["a"].is_cuda:
        return None
    numbers, scales = found
    # It wants the first of two numbers in the high bits, and an offset beside each scale.
    weights = torch._convert_weight_to_int4pack(numbers[:, ::2] << 4 | numbers[:, 1::2], 8)
    inputs = t["b"].view(p.n, p.k)
    table = torch.stack([scales.T, torch.zeros_like(scales.T)], 2).contiguous()
    return lambda: {"c": torch._weight_int4pack_mm(inputs, weights, p.blockSize, table)}


def scaled_gemm(p: Problem, t: Tensors) -> Solve | None:
    """With its default of promoting the sums to f32, as we do."""
    is_linear = (p.transA, p.transB, p.lda, p.ldb, p.batch) == ("T", "N", p.k, p.k, 1)
    has_epilogue = p.bias or p.activation != "none" or (p.alpha, p.beta) != (1, 0)
    if p.type != "f8" or p.scales == "none" or not is_linear or has_epilogue:
        return None
    weights, inputs = t["a"].view(p.m, p.k).T, t["b"].view(p.n, p.k)
    of_weights, of_inputs = t["scaleA"].view(1, -1), t["scaleB"].view(-1, 1)
    if p.scales == "block":
        # cuBLASLt takes these for whole fours of tokens. The padding is not timed.
        spare = -p.n % 4
        inputs = F.pad(inputs.view(torch.uint8), (0, 0, 0, spare)).view(inputs.dtype)
        of_inputs = F.pad(of_inputs.view(-1, p.n), (0, spare)).T
        of_weights = of_weights.view(-1, of_inputs.shape[1]).T
    dtype = {"bf16": torch.bfloat16, "f16": torch.float16, "f32": torch.float32}[p.typeC]
    return lambda: {
        "c": torch._scaled_mm(inputs, weights, of_inputs, of_weights, out_dtype=dtype)[: p.n]
    }


WAYS: Mapping[str, Mapping[str, Way]] = {
    "gemm": {
        "dequantised, in PyTorch": dequantised_gemm,
        "int4 in PyTorch": int4_gemm,
        "torch._scaled_mm": scaled_gemm,
    },
    "topk": {"torch.topk": topk},
    "softmax": {"PyTorch": softmax},
    "norm": {"PyTorch": norm},
    "attention": {
        "cuDNN in PyTorch": attention(SDPBackend.CUDNN_ATTENTION),
        "flash in PyTorch": attention(SDPBackend.FLASH_ATTENTION),
    },
    "conv": {
        "cuDNN, channels first, in PyTorch": conv(torch.contiguous_format),
        "cuDNN, channels last, in PyTorch": conv(torch.channels_last),
    },
}
"""Each operation's ways, by the names that results give them."""

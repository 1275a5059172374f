"""`scaled_dot_product_attention` as an `attention` problem."""

import math
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend

from .calls import Call, Fields, dense, require, shared_type
from .internals import attention_backend

# Exporters write the usual scale in f32, and some as the square of its root.
_SCALE_ROUNDING = 2**-21
_HEADS_FIRST, _TOKENS_FIRST = (0, 1, 2, 3), (0, 2, 1, 3)


def allows_fused_attention() -> bool:
    """A program that asks for the `math` back end alone wants that very arithmetic."""
    backends = torch.backends.cuda
    return bool(
        backends.flash_sdp_enabled()
        or backends.mem_efficient_sdp_enabled()
        or backends.cudnn_sdp_enabled()
    )


def _strides(name: str, tensor: Tensor, axes: tuple[str, str, str]) -> Fields:
    """Those that are stepped over. Rows must be contiguous, and only a mask's may coincide."""
    require(tensor.stride(3) == 1 or tensor.shape[3] == 1, f"the rows of {name} have gaps")
    stepped = [axis for axis in range(3) if tensor.shape[axis] > 1]
    reach = tensor.shape[3]
    for axis in sorted(stepped, key=tensor.stride):
        step = tensor.stride(axis)
        require(step >= reach or (name, step) == ("mask", 0), f"the rows of {name} overlap")
        reach += (tensor.shape[axis] - 1) * step
    return {f"{name}{axes[axis]}Stride": tensor.stride(axis) for axis in stepped}


def _layout(tensor: Tensor, packed_width: int) -> str | None:
    """The schema's name for how a tensor lies, unless several would do."""
    (_, heads, tokens, size), (_, head_step, token_step, _) = tensor.shape, tensor.stride()
    if tokens > 1 and token_step == packed_width:
        return "packed"
    if heads == 1:
        return None
    if tokens == 1:
        return "heads" if head_step > size else None
    return "tokens" if head_step < token_step else "heads"


def _arrangement(q: Tensor, k: Tensor, v: Tensor) -> Fields:
    """The layouts and the capacity that the strides imply, which the tuned problem's key has."""
    batch, heads, keys, size = k.shape
    packed_width = q.shape[1] * size + heads * (size + v.shape[3])
    of_queries, of_keys = _layout(q, packed_width), _layout(k, packed_width)
    layout = of_queries or of_keys or "heads"
    fields: Fields = {"layout": layout, "kvLayout": of_keys or layout}
    if fields["kvLayout"] == "packed":
        # Each tensor comes with its own address.
        fields |= {"kOffset": 0, "vOffset": 0}
    is_by_head = fields["kvLayout"] == "heads" and heads > 1
    if is_by_head or batch > 1:
        room, rest = divmod(k.stride(int(is_by_head)), k.stride(2) if keys > 1 else size)
        if not rest and room > keys:
            fields["capacity"] = room
    return fields


def _masking(mask: Tensor, q: Tensor, keys: int) -> Fields:
    # This raises, as PyTorch would, if the mask cannot be broadcast.
    strides = _strides("mask", mask.expand(*q.shape[:3], keys), ("Batch", "Head", "Query"))
    if mask.dtype == torch.bool:
        return {"mask": "boolean"} | strides
    require(mask.dtype in (q.dtype, torch.float32), f"its mask's type is {mask.dtype}")
    return {"mask": "additive", "maskType": shared_type(mask)} | strides


def _with_dense_mask(q: Tensor, k: Tensor, v: Tensor, mask: Tensor, *_: object) -> list[Tensor]:
    return [q, k, v, mask.contiguous()]


def _order_of_result(q: Tensor, backend: int) -> tuple[int, ...]:
    """As PyTorch's back end would lay it out, since a program may go on to take a view of it."""
    if backend == SDPBackend.MATH.value:
        return _HEADS_FIRST
    is_tokens_first = backend == SDPBackend.EFFICIENT_ATTENTION.value or q.stride(1) < q.stride(2)
    return _TOKENS_FIRST if is_tokens_first else _HEADS_FIRST


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None = None,
    dropout: float = 0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
    order: tuple[int, ...] | None = None,
) -> Call:
    require(allows_fused_attention(), "the program asks for the math back end")
    require(dropout == 0, "it has dropout")
    require(q.dim() == k.dim() == v.dim() == 4, "its operands do not have four axes")
    (batch, heads, queries, size), (_, kv_heads, keys, value_size) = q.shape, v.shape
    is_grouped = heads % kv_heads == 0 if enable_gqa else heads == kv_heads
    fits = k.shape == (batch, kv_heads, keys, size) and len(v) == batch
    require(fits and is_grouped, "its operands are broadcast, or do not fit")
    # PyTorch counts positions from the first key, and we from the last.
    require(not is_causal or queries == keys, "it is causal with unequal queries and keys")
    require(not is_causal or mask is None, "it is both causal and masked")
    require(scale is None or 0 < scale < math.inf, "its scale is not positive")

    fields: Fields = {
        "batch": batch,
        "heads": heads,
        "kvHeads": kv_heads,
        "queries": queries,
        "keys": keys,
        "headSize": size,
        "valueSize": value_size,
        # One query sees every key either way, and decoding is tuned as causal.
        "causal": is_causal or queries == 1,
        "type": shared_type(q, k, v),
    }
    if scale is not None and abs(scale * math.sqrt(size) - 1) > _SCALE_ROUNDING:
        fields["scale"] = scale
    inputs, prepare = {"q": 0, "k": 1, "v": 2}, None
    if mask is not None:
        # transformers repeats one column along the keys, where there is nothing to hide.
        if mask.shape[-1] > 1 and mask.stride(-1) != 1:
            prepare = _with_dense_mask
        fields |= _masking(mask.contiguous() if prepare else mask, q, keys)
        inputs["mask"] = 3
    order = order or _order_of_result(
        q,
        attention_backend(q, k, v, mask, 0.0, is_causal, scale=scale, enable_gqa=enable_gqa),
    )
    result = dense((batch, heads, queries, value_size), q.dtype, order)
    o = torch.empty_strided(result.shape, result.strides, device="meta")
    for name, tensor in {"q": q, "k": k, "v": v, "o": o}.items():
        fields |= _strides(name, tensor, ("Batch", "Head", "Token"))
    return Call("attention", fields | _arrangement(q, k, v), inputs, {"o": result}, prepare=prepare)


def grouped_attention(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor, dropout: float, scale: float | None
) -> Call:
    """Its result is [batch, token, head, size]."""
    call = attention(q, k, v, mask, dropout, scale=scale, enable_gqa=True, order=_TOKENS_FIRST)
    batch, heads, queries, size = call.outputs["o"].shape
    return replace(call, outputs={"o": dense((batch, queries, heads, size), q.dtype)})

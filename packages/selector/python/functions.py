"""Functions that transformers' attention modules call, and that one or two of our kernels replace.

Their code changes from release to release, so each is known by what it gives for a small example.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from . import attention, pointwise
from .operators import Operator, Serve, unhooked

ROTARY = Operator("rotary embedding", "elementwise", pointwise.rotary)
GROUPED_ATTENTION = Operator(
    "grouped attention",
    "attention",
    attention.grouped_attention,
    {"mask": ("boolean", "additive")},
    attention.allows_fused_attention,
)

# Once there is a mask, it holds whatever these say about attention.
_IDLE_OPTIONS = {"is_causal", "sliding_window", "position_ids", "cache_position", "use_cache"}
_KNOWN_OPTIONS = {"dropout", "scaling", *_IDLE_OPTIONS}


def _example(*shape: int, seed: int) -> Tensor:
    """It leaves the program's random numbers alone."""
    counts = torch.arange(torch.Size(shape).numel(), dtype=torch.float32, device="cpu")
    return (counts + seed).square().sin().view(shape)


def _gives(expected: Callable[[], Tensor], found: Callable[[], Tensor]) -> bool:
    try:
        with torch.autocast("cpu", enabled=False):
            return torch.allclose(unhooked(found), unhooked(expected), atol=1e-5)
    except Exception:
        return False


def _rotated(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return x * cos[:, None] + torch.cat((-second, first), -1) * sin[:, None]


def is_rotary(function: Any) -> bool:
    """Whether it takes queries, keys, cosines and sines, and turns each head's two halves."""
    q, k, cos, sin = (_example(2, 3, 5, 8, seed=seed) for seed in range(4))
    angles = cos[:, 0], sin[:, 0]
    return inspect.isfunction(function) and _gives(
        lambda: torch.stack([_rotated(q, *angles), _rotated(k, *angles)]),
        lambda: torch.stack(function(q, k, *angles)),
    )


def fused_rotary(original: Callable[..., Any], serve: Serve) -> Callable[..., Any]:
    def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        return serve((x, cos, sin), lambda: _rotated(x, cos, sin))

    @functools.wraps(original)
    def rotary(*args: Any, **kwargs: Any) -> Any:
        if not torch.compiler.is_compiling() and len(args) == 4 and not kwargs:
            q, k, cos, sin = args
            # The example says nothing of mixed types, or of heads that are turned in part.
            if type(q) is Tensor and q.dtype == k.dtype == cos.dtype and q.dim() == 4:
                if cos.dim() == 3 and q.shape[3] == k.shape[3] == cos.shape[2]:
                    return rotate(q, cos, sin), rotate(k, cos, sin)
        return original(*args, **kwargs)

    return rotary


def is_attention(function: Any) -> bool:
    """Whether it is PyTorch's attention, with the result's tokens before its heads."""
    module = nn.Module()
    vars(module)["num_key_value_groups"] = 2
    q, k, v = (_example(2, heads, 5, 8, seed=seed) for seed, heads in enumerate((4, 2, 2)))
    mask = _example(2, 1, 5, 5, seed=3)
    attend = functools.partial(nn.functional.scaled_dot_product_attention, enable_gqa=True)
    return _gives(
        lambda: attend(q, k, v, mask, scale=0.7).transpose(1, 2),
        lambda: function(module, q, k, v, mask, scaling=0.7)[0],
    )


def fused_attention(original: Callable[..., Any], serve: Serve) -> Callable[..., Any]:
    """Under a mask, the original copies each head of keys and values for all in its group."""

    @functools.wraps(original)
    def attend(*args: Any, **options: Any) -> Any:
        if not torch.compiler.is_compiling() and len(args) == 5 and type(args[4]) is Tensor:
            _, q, k, v, mask = args
            unknown = (options[name] for name in options.keys() - _KNOWN_OPTIONS)
            if q.shape[1] != k.shape[1] and all(of is None or of is False for of in unknown):
                operands = (q, k, v, mask, options.get("dropout", 0), options.get("scaling"))
                return serve(operands, lambda: original(*args, **options)[0]), None
        return original(*args, **options)

    return attend

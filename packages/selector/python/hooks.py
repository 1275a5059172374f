"""Puts our dispatchers in the place of ATen's kernels.

Where it can, a hook takes a leaf such as `mm`, below autograd and autocast. It then also serves
`linear`, `matmul`, backward passes and compiled code. The leaves of the norms and of attention
return statistics for the backward pass, which our kernels do not compute, so those hooks take the
composite operator and step aside when gradients are wanted.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from . import attention, convolution, internals, products, rows
from .dispatch import Dispatcher
from .operators import THREAD, Operator, Router

_FLOATS = ("f16", "bf16", "f32", "tf32", "f64")


def product(name: str, describe: Callable[..., Any], **needs: tuple[object, ...]) -> Operator:
    plain = {"type": _FLOATS, "typeA": _FLOATS, "activation": ("none",)}
    return Operator(name, "gemm", describe, plain | needs, products.matmul_precision)


CONVOLUTION = Operator("convolution", "conv", convolution.convolution, {}, convolution.allows_tf32)
LAYER_NORM = Operator(
    "layer_norm", "norm", rows.layer_norm, {"kind": ("layer",), "residual": (False,)}
)
_WITH_OUT = (
    product("mm", products.mm, bias=(False,)),
    product("bmm", products.bmm, bias=(False,)),
    product("addmm", products.addmm),
    Operator("_scaled_mm", "gemm", products.scaled_mm, {"type": ("f8",)}),
)
_LEAVES = (
    *_WITH_OUT,
    CONVOLUTION,
    Operator("_softmax", "softmax", rows.softmax, {"log": (False,)}),
    Operator("_log_softmax", "softmax", rows.log_softmax, {"log": (True,)}),
    Operator("topk", "topk", rows.topk),
)
_COMPOSITES = (
    LAYER_NORM,
    Operator("rms_norm", "norm", rows.rms_norm, {"kind": ("rms",), "residual": (False,)}),
    Operator(
        "scaled_dot_product_attention",
        "attention",
        attention.attention,
        settings=attention.allows_fused_attention,
    ),
)


def _hook(call: Callable[..., Any], original: Any) -> Callable[..., Any]:
    theirs = original.call_boxed

    def kernel(keys: torch.DispatchKeySet, *args: Any, **kwargs: Any) -> Any:
        if THREAD.is_unhooked:
            return theirs(keys, *args, **kwargs)
        return call(args, lambda: theirs(keys, *args, **kwargs), kwargs)

    internals.never_compile(kernel)
    return kernel


class Hooks:
    """The hooks that a router wants. Even a declined call pays for one, so it gets no others."""

    def __init__(self, router: Router) -> None:
        self._library = torch.library.Library("aten", "IMPL")
        backend = router.device_type.upper()
        for operator in filter(router.wants, _LEAVES):
            call = Dispatcher(replace(operator, is_leaf=True), router).call
            self._override(operator.name, [backend], call)
            if operator in _WITH_OUT:
                self._override(f"{operator.name}.out", [backend], call)
        for operator in filter(router.wants, _COMPOSITES):
            # Inference mode skips the first key. Without the first, autograd would lose the parts.
            keys = [f"Autograd{backend}", backend]
            self._override(operator.name, keys, Dispatcher(operator, router).call)

    def _override(self, name: str, keys: list[str], call: Callable[..., Any]) -> None:
        originals = {key: torch.library.get_kernel(f"aten::{name}", key) for key in keys}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
            for key, original in originals.items():
                hook = _hook(call, original)
                self._library.impl(name, hook, key, with_keyset=True, allow_override=True)

    def remove(self) -> None:
        internals.destroy_library(self._library)

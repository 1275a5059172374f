"""Puts our dispatchers in the place of ATen's kernels.

A hook on a leaf such as `mm` lies below autograd and autocast, and so also serves `matmul`,
backward passes and compiled code. A hook on a composite operator steps aside when gradients are
wanted. The norms and attention need one, since their leaves return statistics that our kernels do
not compute. For `linear` and `conv2d` it spares the host PyTorch's way down to the leaf.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from . import attention, convolution, internals, originals, products, rows
from .dispatch import Dispatcher
from .operators import THREAD, Operator, Router
from .patches import Patches

_FLOATS = ("f16", "bf16", "f32", "tf32", "f64")


def _product(name: str, describe: Callable[..., Any], **needs: tuple[object, ...]) -> Operator:
    plain = {"type": _FLOATS, "typeA": _FLOATS, "activation": ("none",)}
    return Operator(name, "gemm", describe, plain | needs, products.matmul_precision)


_CONVOLUTION = Operator("convolution", "conv", convolution.convolution, {}, convolution.allows_tf32)
LINEAR = replace(_product("linear", products.linear), original=originals.linear)
CONV2D = replace(
    _CONVOLUTION, name="conv2d", describe=convolution.conv2d, original=originals.conv2d
)
LAYER_NORM = Operator(
    "layer_norm", "norm", rows.layer_norm, {"kind": ("layer",), "residual": (False,)}
)
_WITH_OUT = (
    _product("mm", products.mm, bias=(False,)),
    _product("bmm", products.bmm, bias=(False,)),
    _product("addmm", products.addmm),
    Operator("_scaled_mm", "gemm", products.scaled_mm, {"type": ("f8",)}),
)
_LEAVES = (
    *_WITH_OUT,
    _CONVOLUTION,
    Operator("_softmax", "softmax", rows.softmax, {"log": (False,)}),
    Operator("_log_softmax", "softmax", rows.log_softmax, {"log": (True,)}),
    Operator("topk", "topk", rows.topk),
)
_COMPOSITES = (
    LINEAR,
    CONV2D,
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


def install_hooks(router: Router, patches: Patches) -> None:
    """Those that the router wants. Even a declined call pays for one, so it gets no others."""
    library = torch.library.Library("aten", "IMPL")
    patches.callback(internals.destroy_library, library)
    backend = router.device_type.upper()
    originals.keep_kernels(backend)

    def override(name: str, keys: list[str], dispatcher: Dispatcher) -> None:
        theirs = {key: torch.library.get_kernel(f"aten::{name}", key) for key in keys}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
            for key, original in theirs.items():
                hook = _hook(dispatcher.call, original)
                library.impl(name, hook, key, with_keyset=True, allow_override=True)

    for operator in filter(router.wants, _LEAVES):
        dispatcher = Dispatcher(replace(operator, is_leaf=True), router)
        override(operator.name, [backend], dispatcher)
        if operator in _WITH_OUT:
            override(f"{operator.name}.out", [backend], dispatcher)
    for operator in filter(router.wants, _COMPOSITES):
        # Inference mode skips the first key. Without the first, autograd would lose the parts.
        override(operator.name, [f"Autograd{backend}", backend], Dispatcher(operator, router))

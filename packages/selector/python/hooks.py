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
from .probation import Probation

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


def _hook(call: Callable[..., Any], theirs: Callable[..., Any]) -> Callable[..., Any]:
    def kernel(keys: torch.DispatchKeySet, *args: Any, **kwargs: Any) -> Any:
        if THREAD.is_unhooked:
            return theirs(keys, *args, **kwargs)
        return call(args, lambda: theirs(keys, *args, **kwargs), kwargs)

    internals.never_compile(kernel)
    return kernel


def _override(name: str, keys: list[str], dispatcher: Dispatcher, probation: Probation) -> None:
    library, get_kernel = torch.library.Library("aten", "IMPL"), torch.library.get_kernel
    probation.callback(internals.destroy_library, library)
    theirs = {key: get_kernel(f"aten::{name}", key) for key in keys}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for key, original in theirs.items():
            hook = _hook(dispatcher.call, probation.counting(original.call_boxed))
            library.impl(name, hook, key, with_keyset=True, allow_override=True)

    def kernels() -> list[Any]:
        return [get_kernel(f"aten::{name}", key) for key in keys]

    # A kernel prints as the place of its registration. Holding ours lets them leave in mid-call.
    ours = kernels()
    probation.is_topmost.append(lambda: repr(kernels()) == repr(ours))


def install_hooks(router: Router, patches: Patches) -> None:
    """Those that the router wants. Even a declined call pays for one, so it gets no others."""
    backend = router.device_type.upper()
    originals.keep_kernels(backend)
    for operator in filter(router.wants, (*_LEAVES, *_COMPOSITES)):
        is_leaf, probation = operator in _LEAVES, Probation(operator, router, patches)
        dispatcher = Dispatcher(replace(probation.operator, is_leaf=is_leaf), router)
        # Inference mode skips the first key. Without the first, autograd would lose the parts.
        keys = [backend] if is_leaf else [f"Autograd{backend}", backend]
        _override(operator.name, keys, dispatcher, probation)
        if operator in _WITH_OUT:
            _override(f"{operator.name}.out", keys, dispatcher, probation)

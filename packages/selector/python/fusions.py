"""Modules that spell out what one of our kernels does, each with a `forward` that calls it.

A fused `forward` reads the module's own parameters at every call and keeps no copy of them, so
they can be updated, moved, saved and captured in graphs as before.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from torch import Tensor, nn

from . import pointwise, products, rows
from .operators import Operator, Theirs
from .spelling import is_watched

# Takes the arguments that the operator describes, and PyTorch's way to the same result.
Serve = Callable[[tuple[Any, ...], Theirs], Tensor]
# Takes the module, its original `forward`, and its inputs.
Forward = Callable[..., Tensor]


class Fusion(NamedTuple):
    operator: Operator
    # Matches a module's whole spelling.
    pattern: str
    fuse: Callable[[re.Match[str], Serve], Forward]


_ACTIVATIONS: dict[str, tuple[str, Callable[[Tensor], Tensor]]] = {
    "silu": ("silu", nn.functional.silu),
    "relu": ("relu", nn.functional.relu),
    "gelu": ("gelu", nn.functional.gelu),
    "gelu,approximate=none": ("gelu", nn.functional.gelu),
    "gelu,approximate=tanh": ("geluTanh", nn.GELU("tanh").forward),
}


def _activated(operand: str) -> str:
    options = r"(?:,inplace=False)?(?P<form>,approximate=(?:none|tanh))?"
    return rf"(?P<activation>silu|relu|gelu)\({operand}{options}\)"


def _activation(match: re.Match[str]) -> tuple[str, Callable[[Tensor], Tensor]]:
    return _ACTIVATIONS[match["activation"] + (match["form"] or "")]


def _layer(name: str, operand: str = "x0") -> str:
    return rf"self\.(?P<{name}>\w+)\({operand}\)"


def _is_plain(child: nn.Module, kind: type[nn.Module]) -> bool:
    """Whether a child can be skipped: no adapter has taken its place, and no hook watches it."""
    return type(child) is kind and not is_watched(child)


_WIDE = r"(?:to\(x0,float32\)|float\(x0\))"
_MEAN_SQUARE = rf"mean\(pow\({_WIDE},2\),-1,keepdim=True\)"
_NORMALISED = rf"mul\({_WIDE},rsqrt\(add\({_MEAN_SQUARE},(?P<epsilon>[\d.e-]+)\)\)\)"
_RMS_NORM = rf"mul\(self\.weight,to\({_NORMALISED},getattr\(x0,dtype\)\)\)"


def _rms_norm(match: re.Match[str], serve: Serve) -> Forward:
    epsilon = float(match["epsilon"])

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        return serve((x, x.shape[-1:], module.weight, epsilon), lambda: original(module, x))

    return forward


_GATED_MLP = _layer("down", rf"mul\({_activated(_layer('gate'))},{_layer('up')}\)")


def _gated_mlp(match: re.Match[str], serve: Serve) -> Forward:
    name, activate = _activation(match)
    gate, up, down = called = match.group("gate", "up", "down")

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        layers = module._modules
        if any(is_watched(layers[name]) for name in layers.keys() - called):
            return original(module, x)
        gates, values = layers[gate](x), layers[up](x)
        hidden = serve((gates, values, name), lambda: activate(gates) * values)
        result: Tensor = layers[down](hidden)
        return result

    return forward


def _activated_linear(match: re.Match[str], serve: Serve) -> Forward:
    (name, _), child = _activation(match), match["linear"]

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        linear = module._modules[child]
        if type(linear) is not nn.Linear or any(map(is_watched, module._modules.values())):
            return original(module, x)
        return serve((x, linear.weight, linear.bias, name), lambda: original(module, x))

    return forward


_RESIDUAL_NORM = _layer("norm", rf"add\({_layer('dropout', _layer('linear'))},x1\)")


def _residual_norm(match: re.Match[str], serve: Serve) -> Forward:
    names = match.group("linear", "dropout", "norm")

    def forward(module: Any, original: Forward, x: Tensor, residual: Tensor) -> Tensor:
        layers = module._modules
        linear, dropout, norm = (layers[name] for name in names)
        if not (_is_plain(norm, nn.LayerNorm) and _is_plain(dropout, nn.Dropout)):
            return original(module, x, residual)
        hidden = dropout(linear(x)) if dropout.training else linear(x)
        args = (hidden, norm.normalized_shape, norm.weight, norm.bias, norm.eps, residual)
        return serve(args, lambda: norm(hidden + residual))

    return forward


FUSIONS = (
    Fusion(
        Operator("RMS norm module", "norm", rows.rms_norm, {"kind": ("rms",)}),
        _RMS_NORM,
        _rms_norm,
    ),
    Fusion(Operator("gated MLP", "elementwise", pointwise.gate), _GATED_MLP, _gated_mlp),
    Fusion(
        Operator(
            "linear and activation",
            "gemm",
            products.activated_linear,
            {"activation": ("silu", "relu", "gelu", "geluTanh")},
            products.matmul_precision,
        ),
        _activated(_layer("linear")),
        _activated_linear,
    ),
    Fusion(
        Operator(
            "residual and layer norm", "norm", rows.residual_layer_norm, {"residual": (True,)}
        ),
        _RESIDUAL_NORM,
        _residual_norm,
    ),
)

"""Modules that spell out what one of our kernels does, each with a `forward` that calls it.

A fused `forward` reads the module's own parameters at every call and keeps no copy of them, so
they can be updated, moved, saved and captured in graphs as before.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from torch import Tensor, nn

from . import pointwise, products, rows
from .layers import BATCH_NORM, batch_norm_operands, layer_norm_operands, stored, weights
from .operators import Operator, Serve
from .patches import Forward
from .spelling import is_watched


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


_IN_PLACE = "(?:,inplace=(?:False|True))?"


def _activated(operand: str) -> str:
    options = rf"{_IN_PLACE}(?P<form>,approximate=(?:none|tanh))?"
    return rf"(?P<activation>silu|relu|gelu)\({operand}{options}\)"


def _activation(match: re.Match[str]) -> tuple[str, Callable[[Tensor], Tensor]]:
    return _ACTIVATIONS[match["activation"] + (match["form"] or "")]


def _layer(name: str, operand: str = "x0") -> str:
    return rf"self\.(?P<{name}>\w+)\({operand}\)"


def _is_plain(child: nn.Module, kind: type[nn.Module]) -> bool:
    """Whether a child can be skipped: no adapter has taken its place, and no hook watches it."""
    return type(child) is kind and not is_watched(child)


_WIDE = r"(?:to\(x0,float32\)|float\(x0\))"
_MEAN_SQUARE = rf"mean\((?:pow\({_WIDE},2\)|mul\({_WIDE},{_WIDE}\)),(?:dim=)?-1,keepdim=True\)"
_NORMALISED = rf"mul\({_WIDE},rsqrt\(add\({_MEAN_SQUARE},(?P<epsilon>[\d.e-]+)\)\)\)"


def _narrowed(operand: str) -> str:
    return rf"(?:to|type_as)\({operand},(?:getattr\(x0,dtype\)|x0)\)"


_RMS_NORMS = (
    rf"mul\(self\.weight,{_narrowed(_NORMALISED)}\)",
    rf"mul\({_narrowed(_NORMALISED)},self\.weight\)",
    _narrowed(rf"mul\(self\.weight,{_NORMALISED}\)"),
)
_OFFSET_RMS_NORM = _narrowed(rf"mul\({_NORMALISED},add\(1\.0,float\(self\.weight\)\)\)")


def _rms_norm(match: re.Match[str], serve: Serve) -> Forward:
    epsilon = float(match["epsilon"])

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        return serve((x, stored(module, "weight"), epsilon), lambda: original(module, x))

    return forward


def _offset_rms_norm(match: re.Match[str], serve: Serve) -> Forward:
    """Gemma scales by 1 + weight, which needs f32."""
    epsilon = float(match["epsilon"])

    def forward(module: Any, _original: Forward, x: Tensor) -> Tensor:
        wide, scale = x.float(), 1.0 + module.weight.float()

        def theirs() -> Any:
            return wide * (wide.pow(2).mean(-1, keepdim=True) + epsilon).rsqrt() * scale

        return serve((wide, scale, epsilon), theirs).type_as(x)

    return forward


_GATED_MLP = _layer("down", rf"mul\({_activated(_layer('gate'))},{_layer('up')}\)")


def _gated_mlp(match: re.Match[str], serve: Serve) -> Forward:
    (name, activate), (gate, up, down) = _activation(match), match.group("gate", "up", "down")

    def forward(module: Any, _original: Forward, x: Tensor) -> Tensor:
        layers = module._modules
        gates, values = layers[gate](x), layers[up](x)
        result: Tensor = layers[down](
            serve((gates, values, name), lambda: activate(gates) * values)
        )
        return result

    return forward


_VALUES = rf"getitem\((?P<halves>chunk\({_layer('both')},2,dim=-1\)),1\)"
_GATES = _activated(r"getitem\((?P=halves),0\)")
_JOINED_MLP = _layer("down", rf"mul\({_VALUES},{_GATES}\)")


def _joined_mlp(match: re.Match[str], serve: Serve) -> Forward:
    """One layer gives the gates and then the values, as in Phi-3."""
    (name, activate), (both, down) = _activation(match), match.group("both", "down")

    def forward(module: Any, _original: Forward, x: Tensor) -> Tensor:
        layers = module._modules
        gates, values = layers[both](x).chunk(2, -1)
        result: Tensor = layers[down](
            serve((gates, values, name), lambda: values * activate(gates))
        )
        return result

    return forward


_TANH_GELU = re.escape(
    "mul(mul(0.5,x0),add(1.0,tanh(mul(0.7978845608028654,add(x0,mul(0.044715,pow(x0,3.0)))))))"
)


def _tanh_gelu(_match: re.Match[str], serve: Serve) -> Forward:
    return lambda module, original, x: serve((x, "geluTanh"), lambda: original(module, x))


def _activated_linear(match: re.Match[str], serve: Serve) -> Forward:
    (name, _), child = _activation(match), match["linear"]

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        linear = module._modules[child]
        if not _is_plain(linear, nn.Linear):
            return original(module, x)
        args = (x, *weights(linear), name)
        return serve(args, lambda: original(module, x))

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
        args = (hidden, *layer_norm_operands(norm), residual)
        return serve(args, lambda: norm(hidden + residual))

    return forward


def _normalised_stages(count: int, *, has_residual: bool) -> str:
    """Each stage is a layer, a batch norm and an activation, and the last may add the input."""
    pattern = "x0"
    for stage in range(count):
        pattern = _layer(f"norm{stage}", _layer(f"layer{stage}", pattern))
        if stage < count - 1:
            pattern = rf"(?P=activation)\({pattern}{_IN_PLACE}\)"
    if has_residual:
        pattern = rf"add\({pattern},(?:x0|{_layer('shortcut')})\)"
    return rf"(?P<activation>relu|silu)\({pattern}{_IN_PLACE}\)"


def _residual_block(match: re.Match[str], serve: Serve) -> Forward:
    (name, activate), found = _ACTIVATIONS[match["activation"]], match.groupdict()
    count = sum(group.startswith("norm") for group in found)
    *early, last = stages = [match.group(f"layer{at}", f"norm{at}") for at in range(count)]

    def stage(norm: nn.Module, x: Tensor, residual: Tensor | None = None) -> Tensor:
        args = (x, *batch_norm_operands(norm), name, residual)
        return serve(args, lambda: activate(norm(x) if residual is None else norm(x) + residual))

    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        layers, hidden = module._modules, x
        for _, norm in stages:
            if layers[norm].training or not _is_plain(layers[norm], nn.BatchNorm2d):
                return original(module, x)
        for layer, norm in early:
            hidden = stage(layers[norm], layers[layer](hidden))
        hidden = layers[last[0]](hidden)
        if "shortcut" not in found:
            return stage(layers[last[1]], hidden)
        return stage(
            layers[last[1]], hidden, layers[found["shortcut"]](x) if found["shortcut"] else x
        )

    return forward


_RMS_NORM = Operator("RMS norm module", "norm", rows.spelt_rms_norm, {"kind": ("rms",)})
_GATE = Operator("gated MLP", "elementwise", pointwise.gate)
_BATCH_NORM = replace(BATCH_NORM, name="batch norm and activation")

FUSIONS = (
    *(Fusion(_RMS_NORM, pattern, _rms_norm) for pattern in _RMS_NORMS),
    Fusion(_RMS_NORM, _OFFSET_RMS_NORM, _offset_rms_norm),
    Fusion(_GATE, _GATED_MLP, _gated_mlp),
    Fusion(_GATE, _JOINED_MLP, _joined_mlp),
    Fusion(Operator("GELU module", "elementwise", pointwise.activate), _TANH_GELU, _tanh_gelu),
    Fusion(
        Operator(
            "linear and activation",
            "gemm",
            products.linear,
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
    Fusion(_BATCH_NORM, _normalised_stages(1, has_residual=False), _residual_block),
    Fusion(_BATCH_NORM, _normalised_stages(2, has_residual=True), _residual_block),
    Fusion(_BATCH_NORM, _normalised_stages(3, has_residual=True), _residual_block),
)

"""PyTorch's own layers, launched straight from their `forward`.

The way through PyTorch's dispatcher into a hook costs the host more than PyTorch's kernel does, and
this way costs it less. A call that is declined here passes the hooks by.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from . import hooks, pointwise, products
from .operators import Operator, Serve
from .patches import Forward

_ABSENT = object()


class Layer(NamedTuple):
    kind: type[nn.Module]
    operator: Operator
    launch: Callable[[Serve], Forward]


def stored(module: nn.Module, name: str) -> Any:
    """A parameter or buffer, in a tenth of the time that a module takes to find it."""
    found = module._parameters.get(name, _ABSENT)
    if found is _ABSENT:
        found = module._buffers.get(name, _ABSENT)
    return getattr(module, name) if found is _ABSENT else found


def _linear(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        # The hooks serve more layouts.
        if x.layout is not torch.strided or not x.is_contiguous():
            return original(module, x)
        args = (x, stored(module, "weight"), stored(module, "bias"))
        return serve(args, lambda: original(module, x))

    return forward


def _conv2d(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        padding = module.padding
        if module.padding_mode != "zeros" or type(padding) is str or x.dim() != 4:
            return original(module, x)
        steps = (module.stride, padding, module.dilation, False, (), module.groups)
        args = (x, stored(module, "weight"), stored(module, "bias"), *steps)
        return serve(args, lambda: original(module, x))

    return forward


def layer_norm_operands(module: Any) -> tuple[Any, ...]:
    return module.normalized_shape, stored(module, "weight"), stored(module, "bias"), module.eps


def _layer_norm(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        return serve((x, *layer_norm_operands(module)), lambda: original(module, x))

    return forward


def batch_norm_operands(module: Any) -> tuple[Any, ...]:
    mean, variance = stored(module, "running_mean"), stored(module, "running_var")
    return mean, variance, stored(module, "weight"), stored(module, "bias"), module.eps


def _batch_norm(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        if module.training:
            return original(module, x)
        return serve((x, *batch_norm_operands(module)), lambda: original(module, x))

    return forward


# Ours is the only pointwise problem that has three axes.
BATCH_NORM = Operator("BatchNorm2d", "elementwise", pointwise.batch_norm, {"rank": (3,)})
LAYERS = (
    Layer(nn.Linear, hooks.product("Linear", products.linear), _linear),
    Layer(nn.Conv2d, replace(hooks.CONVOLUTION, name="Conv2d"), _conv2d),
    Layer(nn.LayerNorm, replace(hooks.LAYER_NORM, name="LayerNorm"), _layer_norm),
    Layer(nn.BatchNorm2d, BATCH_NORM, _batch_norm),
)

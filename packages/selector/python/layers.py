"""PyTorch's own layers, launched straight from their `forward`.

That spares the host the way through PyTorch's dispatcher into a hook.
"""

from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter
from typing import Any, NamedTuple

from torch import Tensor, nn

from . import hooks, originals, pointwise
from .operators import Operator, Serve
from .patches import Forward

_WEIGHTS, _STATISTICS = itemgetter("weight", "bias"), itemgetter("running_mean", "running_var")


class Layer(NamedTuple):
    kind: type[nn.Module]
    operator: Operator
    launch: Callable[[Serve], Forward]


def stored(module: nn.Module, name: str) -> Any:
    """A parameter or buffer, in a tenth of the time that a module takes to find it."""
    if name in (parameters := module._parameters):
        return parameters[name]
    return buffers[name] if name in (buffers := module._buffers) else getattr(module, name)


def weights(module: Any) -> Any:
    """Its weight and bias, which pruning and the like turn into plain attributes."""
    try:
        return _WEIGHTS(module._parameters)
    except KeyError:
        return module.weight, module.bias


def _linear(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        return serve((x, *weights(module)), lambda: original(module, x))

    return forward


def _conv2d(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        padding = module.padding
        if module.padding_mode != "zeros" or type(padding) is str:
            return original(module, x)
        args = (x, *weights(module), module.stride, padding, module.dilation, module.groups)
        return serve(args, lambda: original(module, x))

    return forward


def layer_norm_operands(module: Any) -> tuple[Any, ...]:
    return module.normalized_shape, *weights(module), module.eps


def _layer_norm(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        return serve((x, *layer_norm_operands(module)), lambda: original(module, x))

    return forward


def batch_norm_operands(module: Any) -> tuple[Any, ...]:
    try:
        return *_STATISTICS(module._buffers), *weights(module), module.eps
    except KeyError:
        return module.running_mean, module.running_var, *weights(module), module.eps


def _batch_norm(serve: Serve) -> Forward:
    def forward(module: Any, original: Forward, x: Tensor) -> Tensor:
        if module.training:
            return original(module, x)
        return serve((x, *batch_norm_operands(module)), lambda: original(module, x))

    return forward


# Ours is the only pointwise problem that has three axes.
BATCH_NORM = Operator("BatchNorm2d", "elementwise", pointwise.batch_norm, {"rank": (3,)})
LAYERS = (
    Layer(nn.Linear, replace(hooks.LINEAR, name="Linear"), _linear),
    Layer(nn.Conv2d, replace(hooks.CONV2D, name="Conv2d"), _conv2d),
    Layer(
        nn.LayerNorm,
        replace(hooks.LAYER_NORM, name="LayerNorm", original=originals.layer_norm),
        _layer_norm,
    ),
    Layer(nn.BatchNorm2d, BATCH_NORM, _batch_norm),
)

"""Linear layers with 4-bit weights."""

import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from . import internals, products
from .dispatch import Dispatcher, is_observed
from .layers import stored
from .operators import Operator, Router, unhooked
from .server import SERVER

_BLOCK = 128
_ZERO = 8
_TILE_ROWS = 64
# The axes of a row of tiles: its strips, pairs of rows and rows, and then a block's runs, words,
# eighths, lanes and neighbours. The operation `pack` puts them into the second order.
_AXES = (4, 8, 2, -1, 2, 4, 2, 4, 2)
_PACKED_ORDER = (0, 4, 1, 5, 2, 8, 6, 9, 7, 3)
_TYPES = (torch.float16, torch.bfloat16, torch.float32)
_INT4_LINEAR = Operator("int4 linear", "gemm", products.int4_linear, has_rival=False, is_leaf=True)
_dispatchers = [Dispatcher(_INT4_LINEAR, SERVER)]


@contextmanager
def routed_by(router: Router) -> Iterator[None]:
    """These layers need no `enable`, so a recording has to take them from the server."""
    _dispatchers.append(dispatcher := Dispatcher(_INT4_LINEAR, router))
    try:
        yield
    finally:
        _dispatchers.remove(dispatcher)


def _pack(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Rounds to the nearest of 16 levels, with each block's largest weight on the level -8.

    The results are [rows of tiles, blocks, a tile's bytes] and [rows of tiles, blocks, 64].
    """
    rows = nn.functional.pad(weight.detach(), (0, 0, 0, -len(weight) % _TILE_ROWS))
    blocks = rows.float().reshape(len(rows), -1, _BLOCK)
    peaks = blocks.gather(2, blocks.abs().argmax(2, keepdim=True))
    scales = (peaks / -_ZERO).to(weight.dtype)
    steps = torch.where(scales == 0, 1, scales.float())
    levels = (blocks / steps).round_().add_(_ZERO).clamp_(0, 15).to(torch.uint8)
    tiles = len(rows) // _TILE_ROWS
    low, high = levels.view(tiles, *_AXES).permute(_PACKED_ORDER).unbind(-1)
    by_block = scales.view(tiles, _TILE_ROWS, -1).transpose(1, 2)
    return (low | high << 4).flatten(2).contiguous(), by_block.contiguous()


def _unpack(packed: Tensor, scales: Tensor, outputs: int) -> Tensor:
    axes = (len(packed), *_AXES)
    levels = torch.stack([packed & 15, packed >> 4], 3).view([axes[at] for at in _PACKED_ORDER])
    in_rows = levels.movedim(tuple(range(len(axes))), _PACKED_ORDER)
    blocks = in_rows.reshape(len(packed), _TILE_ROWS, -1, _BLOCK).to(scales.dtype) - _ZERO
    return (blocks * scales.transpose(1, 2).unsqueeze(3)).flatten(2).flatten(0, 1)[:outputs]


def _unpacked_linear(
    x: Tensor, packed: Tensor, bias: Tensor | None, scales: Tensor, outputs: int
) -> Tensor:
    return nn.functional.linear(x, _unpack(packed, scales, outputs), bias)


def _define_operator() -> Callable[..., Tensor]:
    """The product as an operator of PyTorch's, which autograd and compilers can see."""
    name = f"{__package__.replace('.', '_')}::int4_linear"

    def run(*args: Any) -> Any:
        return _dispatchers[-1].call(args, lambda: unhooked(lambda: _unpacked_linear(*args)))

    def fake(
        x: Tensor, _packed: Tensor, _bias: Tensor | None, _scales: Tensor, outputs: int
    ) -> Tensor:
        return x.new_empty(*x.shape[:-1], outputs)

    def remember(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        ctx.save_for_backward(inputs[1], inputs[3])

    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_bias = gradient.reshape(-1, gradient.shape[-1]).sum(0)
        packed, scales = ctx.saved_tensors
        of_input = gradient @ _unpack(packed, scales, gradient.shape[-1])
        return of_input, None, of_bias if ctx.needs_input_grad[2] else None, None, None

    schema = "(Tensor x, Tensor packed, Tensor? bias, Tensor scales, int outputs) -> Tensor"
    operator = torch.library.custom_op(name, run, mutates_args=(), schema=schema)
    operator.register_fake(fake)
    operator.register_autograd(backward, setup_context=remember)

    def product(*args: Any) -> Any:
        if internals.missing:
            return _unpacked_linear(*args)
        # The operator costs the host more than the launch does, so it is for those who need it.
        is_traced = torch.compiler.is_compiling() or internals.is_tracing()
        if is_traced or type(args[0]) is not Tensor or is_observed(args):
            return operator(*args)
        return run(*args)

    return product


_product = _define_operator()


class Int4Linear(nn.Module):
    """A linear layer whose weights are 4-bit numbers, with a scale for each 128 inputs."""

    packed: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        packed, scales = _pack(linear.weight)
        self.register_buffer("packed", packed)
        self.register_buffer("scales", scales)
        self.register_parameter("bias", linear.bias)

    @property
    def weight(self) -> Tensor:
        """The weights that it multiplies by, unpacked anew, for code that asks for them."""
        return _unpack(self.packed, self.scales, self.out_features)

    def forward(self, x: Tensor) -> Tensor:
        scales = stored(self, "scales")
        if x.dtype != scales.dtype and torch.is_autocast_enabled(x.device.type):
            x = x.to(scales.dtype)
        packed, bias = stored(self, "packed"), stored(self, "bias")
        return _product(x.contiguous(), packed, bias, scales, self.out_features)

    def extra_repr(self) -> str:
        return f"in_features={self.in_features}, out_features={self.out_features}"


def swap_linear_layers(model: nn.Module, keep: Collection[str]) -> list[str]:
    swapped = []
    twins: weakref.WeakKeyDictionary[nn.Module, Int4Linear] = weakref.WeakKeyDictionary()
    # Only names are listed, so that each layer's memory is freed as soon as it is swapped.
    for path in [path for path, _ in model.named_modules(remove_duplicate=False)]:
        parent, _, name = path.rpartition(".")
        linear = model.get_submodule(path)
        if not path or type(linear) is not nn.Linear or path in keep or name in keep:
            continue
        if linear.in_features % _BLOCK or linear.weight.dtype not in _TYPES:
            continue
        if linear not in twins:
            twins[linear] = Int4Linear(linear).train(linear.training)
        model.get_submodule(parent).register_module(name, twins[linear])
        swapped.append(path)
    return swapped

"""PyTorch's own kernels, called past the hooks.

A declined layer would otherwise pass through one or two hooks, which costs the host more than all
of PyTorch's usual way. Each function takes a call that was stated as a problem, without gradients.
"""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

_kernels: dict[str, Callable[..., Tensor]] = {}


def keep_kernels(backend: str) -> None:
    """Before any hook is installed."""
    keys = torch.DispatchKeySet(getattr(torch.DispatchKey, backend))
    for name in ("mm", "addmm", "convolution", "layer_norm"):
        _kernels[name] = partial(
            torch.library.get_kernel(f"aten::{name}", backend).call_boxed, keys
        )


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows, columns = x.view(-1, x.shape[-1]), weight.t()
    y = _kernels["mm"](rows, columns) if bias is None else _kernels["addmm"](bias, rows, columns)
    # Autograd would not let a view be changed in place later on.
    return y.resize_(*x.shape[:-1], y.shape[1])


def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sequence[int] = (1,),
    padding: Sequence[int] = (0,),
    dilation: Sequence[int] = (1,),
    groups: int = 1,
) -> Tensor:
    return _kernels["convolution"](x, weight, bias, stride, padding, dilation, False, (0,), groups)


def layer_norm(*args: object) -> Tensor:
    return _kernels["layer_norm"](*args)

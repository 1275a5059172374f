"""A call of PyTorch's, restated as one of our problems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

Fields = dict[str, int | float | str | bool]

_TYPES = {
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}


class Declined(Exception):
    """A call is left to PyTorch, for the reason given."""


class Output(NamedTuple):
    """A tensor that the kernel writes."""

    shape: Sequence[int]
    strides: Sequence[int]
    dtype: torch.dtype


@dataclass(frozen=True)
class Call:
    """It holds no tensor, so it stands for every call with the same types, shapes and strides."""

    op: str
    # In the schema's canonical form, less any that have their defaults.
    fields: Fields
    # Each operand's position among the call's arguments.
    inputs: Mapping[str, int]
    outputs: Mapping[str, Output]
    # The position of an argument that the first output starts as a copy of.
    start: int | None = None
    # Makes the kernel's arguments from the call's, where one has to be copied.
    prepare: Callable[..., Sequence[Any]] | None = None

    @property
    def text(self) -> str:
        """The problem as the command line takes it."""
        words = (
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in self.fields.items()
        )
        return f"{self.op}:{','.join(words)}"


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Declined(reason)


def shared_type(*tensors: Tensor | None, wide: bool = False) -> str:
    """Our name for the one floating-point type of some tensors. Only `wide` allows f64."""
    dtype, *others = {tensor.dtype for tensor in tensors if tensor is not None}
    require(not others, "its operands' types differ")
    require(dtype in _TYPES and (wide or dtype != torch.float64), f"its type is {dtype}")
    return _TYPES[dtype]


def is_vector(tensor: Tensor, length: int) -> bool:
    return tensor.shape == (length,) and tensor.is_contiguous()


def dense(shape: Sequence[int], dtype: torch.dtype, order: Sequence[int] = ()) -> Output:
    """A tensor without gaps. `order` lists its axes from the outermost, as they lie in memory."""
    strides, step = [0] * len(shape), 1
    for axis in reversed(order or range(len(shape))):
        strides[axis], step = step, step * shape[axis]
    return Output(tuple(shape), tuple(strides), dtype)


def dense_like(tensor: Tensor) -> Output:
    """With its axes in the order of the tensor's, as a pointwise operator's result has them."""
    order = sorted(range(tensor.dim()), key=lambda axis: -tensor.stride()[axis])
    return dense(tensor.shape, tensor.dtype, order)


def present(**operands: tuple[int, Tensor | None]) -> dict[str, int]:
    """The positions of those optional operands that were given."""
    return {name: position for name, (position, tensor) in operands.items() if tensor is not None}

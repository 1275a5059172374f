"""`conv2d` as a `conv` problem. The weights are read where they lie, so they may be updated."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .calls import Call, Fields, dense, is_vector, present, require, shared_type
from .internals import fp32_precision, has_cudnn

_FORMATS = {"nchw": torch.contiguous_format, "nhwc": torch.channels_last}
_ORDERS = {"nchw": (0, 1, 2, 3), "nhwc": (0, 2, 3, 1)}


def allows_tf32() -> bool:
    return bool(fp32_precision("cuda", "conv") == "tf32" and has_cudnn())


def _has_channels_last(tensor: Tensor) -> bool:
    image, channel, _, column = tensor.stride()
    return image > 1 == channel and column == tensor.shape[1]


def _layout(tensor: Tensor, preferred: str) -> str:
    """A tensor with one channel or one pixel lies both ways."""
    ways = [name for name, way in _FORMATS.items() if tensor.is_contiguous(memory_format=way)]
    require(ways, "an operand is not dense")
    return preferred if preferred in ways else ways[0]


def convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    transposed: bool,
    _output_padding: Sequence[int],
    groups: int,
) -> Call:
    require(x.dim() == weight.dim() == 4, "it is not two-dimensional")
    require(not transposed, "it is transposed")
    (batch, channels, height, width), (filters, depth, *window) = x.shape, weight.shape
    require(depth * groups == channels and filters % groups == 0, "its shapes do not fit")
    require(bias is None or is_vector(bias, filters), "its bias is not a contiguous vector")
    require(min(*stride, *dilation) > 0 <= min(padding), "a step is not positive")
    # One number stands for both axes.
    rows, columns = (
        (extent + 2 * padding[at] - dilation[at] * (window[at] - 1) - 1) // stride[at] + 1
        for at, extent in ((0, height), (-1, width))
    )
    require(min(rows, columns) > 0, "its result is empty")

    # As in PyTorch, either operand can ask for a result with its channels last.
    layout = "nhwc" if _has_channels_last(x) or _has_channels_last(weight) else "nchw"
    element = shared_type(x, weight, bias)
    # PyTorch's own depthwise kernels never round to TF32.
    is_rounded = element == "f32" and allows_tf32() and not (depth == 1 < groups)
    fields: Fields = {
        "batch": batch,
        "channels": channels,
        "height": height,
        "width": width,
        "filters": filters,
        "kernel": window[0],
        "kernelWidth": window[1],
        "stride": stride[0],
        "strideWidth": stride[-1],
        "dilation": dilation[0],
        "dilationWidth": dilation[-1],
        "pad": padding[0],
        "padLeft": padding[-1],
        "groups": groups,
        "type": "tf32" if is_rounded else element,
        "layout": _layout(x, layout),
        "outputLayout": layout,
        "weightLayout": _layout(weight, layout),
        "bias": bias is not None,
    }
    inputs = {"input": 0, "weights": 1} | present(bias=(2, bias))
    result = dense((batch, filters, rows, columns), x.dtype, _ORDERS[layout])
    return Call("conv", fields, inputs, {"output": result})


def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sequence[int] = (1,),
    padding: Sequence[int] = (0,),
    dilation: Sequence[int] = (1,),
    groups: int = 1,
) -> Call:
    require(all(len(steps) <= 2 for steps in (stride, padding, dilation)), "it has too many steps")
    return convolution(x, weight, bias, stride, padding, dilation, False, (), groups)

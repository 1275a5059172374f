"""Chains of PyTorch's pointwise operators, each as one `elementwise` problem."""

from torch import Tensor

from .calls import Call, Declined, Fields, dense, require, shared_type


def _row_stride(x: Tensor) -> int:
    """The distance between rows, which is more than their length in half of a split tensor."""
    try:
        rows = x.view(-1, x.shape[-1])
    except RuntimeError:
        raise Declined("its rows are not evenly spaced") from None
    require(rows.stride(1) == 1, "its rows have gaps")
    return rows.stride(0) if len(rows) > 1 else rows.shape[1]


def gate(gates: Tensor, values: Tensor, activation: str) -> Call:
    """activation(gates) * values, as in the middle of a gated MLP."""
    require(gates.dim() > 0 and gates.shape == values.shape, "its operands are broadcast")
    element, width = shared_type(gates, values), gates.shape[-1]
    fields: Fields = {
        "formula": f"mul({activation}(a);b)",
        "rank": 2,
        "n0": width,
        "n1": gates.numel() // width,
        **{f"{name}Type": element for name in "aby"},
        "a0": 1,
        "a1": _row_stride(gates),
        "b0": 1,
        "b1": _row_stride(values),
    }
    return Call("elementwise", fields, {"a": 0, "b": 1}, {"y": dense(gates.shape, gates.dtype)})

"""Tuned CUDA kernels for a PyTorch program, exported by kernelpick.

    import tuned
    tuned.enable(model)
    ...
    print(tuned.report())

It needs PyTorch 2.9 or later, and nothing else. What it does not win is left to PyTorch.
"""

from collections.abc import Collection

from torch import nn

from .hooks import install_hooks
from .patches import Patches
from .quantized import swap_linear_layers
from .reports import Report
from .server import SERVER
from .swaps import Swaps

__all__ = ["disable", "enable", "quantize", "report", "warm_up"]

_patches = Patches()
_swaps: Swaps | None = None


def enable(model: nn.Module | None = None) -> None:
    """Serves PyTorch's operators wherever the tuned kernels are faster, in the whole process.

    Given a model, it also fuses the modules that spell out one of our kernels, such as RMS norms.
    """
    global _swaps
    if model is not None and not isinstance(model, nn.Module):
        raise TypeError(f"enable takes a torch.nn.Module, not {type(model).__name__}")
    if not SERVER.can_serve():
        return
    try:
        if not _swaps:
            install_hooks(SERVER, _patches)
            _swaps = Swaps(SERVER, _patches)
        if model is not None:
            _swaps.add(model)
    except Exception as error:
        disable()
        SERVER.failure(f"it could not be put in place: {error!r}")


def disable() -> None:
    """Undoes `enable`. Graphs that were captured meanwhile still replay our kernels."""
    global _swaps
    _patches.close()
    _swaps = None


def report() -> Report:
    """The calls that were served and declined so far, each with its reason."""
    return SERVER.tally.report()


def warm_up() -> None:
    """Compiles all the kernels in parallel, so that no call has to wait for the compiler."""
    if SERVER.can_serve():
        SERVER.warm_up()


def quantize(model: nn.Module, to: str, *, keep: Collection[str] = ("lm_head",)) -> list[str]:
    """Rounds the weights of a model's linear layers to "int4", and returns those layers' names.

    This lowers the precision for good. It leaves the layers that `keep` names, and those whose
    inputs are not a multiple of 128.
    """
    if to != "int4":
        raise ValueError(f'quantize can only convert to "int4", not to {to!r}')
    if isinstance(model, nn.Linear):
        raise TypeError("quantize swaps the layers inside a model; wrap this one in nn.Sequential")
    return swap_linear_layers(model, [keep] if isinstance(keep, str) else keep)

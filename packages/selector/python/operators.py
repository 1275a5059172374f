"""The calls that can be served, and who decides on them."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from torch import Tensor

from .calls import Call

# Runs a call as PyTorch would have. It may be run several times.
Theirs = Callable[[], Any]
# Takes a call's positional arguments, the tensor for its result if it names one, and PyTorch's way.
Route = Callable[[Sequence[Any], Tensor | None, Theirs], Any]
# Takes the arguments that an operator describes, and PyTorch's way to the same result.
Serve = Callable[[tuple[Any, ...], Theirs], Tensor]


@dataclass(frozen=True)
class Operator:
    """An operator of PyTorch's, or a chain of them that we fuse."""

    name: str
    # The operation whose kernels serve it.
    op: str
    # Takes the operator's arguments, and raises Declined for what no problem can say.
    describe: Callable[..., Call]
    # What a kernel must have compiled in to be of any use to it.
    needs: Mapping[str, Sequence[object]] = field(default_factory=dict)
    # Reads the global settings that `describe` goes by.
    settings: Callable[[], Hashable] = tuple
    # Whether PyTorch has a kernel worth racing against.
    has_rival: bool = True
    # Whether autograd and autocast have dealt with its calls before we see them.
    is_leaf: bool = False
    # Where a hook would get the very same problem: PyTorch's kernel, on a way that passes it by.
    original: Callable[..., Tensor] | None = None
    # Whether PyTorch gets its calls back for good if none is served.
    is_on_probation: bool = False

    def their_way(self, args: Sequence[Any], theirs: Theirs) -> Any:
        """Runs a call that was stated as a problem, and is left to PyTorch."""
        if self.original:
            try:
                return self.original(*args)
            except RuntimeError:
                # The kernel may be another library's, and withdrawn. A true error comes again.
                pass
        return theirs()


class Router(Protocol):
    """Decides what becomes of calls: the server launches kernels, and the recorder takes notes."""

    device_type: str

    def wants(self, operator: Operator) -> bool: ...

    def route(self, operator: Operator, call: Call, device: torch.device) -> Route: ...

    def decline(self, operator: Operator, reason: str) -> Route: ...

    def gives_up(self, operator: Operator, calls: int) -> bool:
        """Whether it would do without an operator, after leaving so many calls to PyTorch."""


class _Thread(threading.local):
    is_unhooked = False


THREAD = _Thread()


def unhooked(run: Theirs) -> Any:
    """Runs some of PyTorch's operators with its own kernels."""
    before, THREAD.is_unhooked = THREAD.is_unhooked, True
    try:
        return run()
    finally:
        THREAD.is_unhooked = before

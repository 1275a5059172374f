"""Notes the problems of a program's calls, through the very hooks that would serve them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

from .calls import Call
from .hooks import Hooks
from .operators import Operator, Route, Theirs
from .quantized import routed_by
from .swaps import Swaps

Note = Callable[[str, Theirs], None]


class Recording:
    """Until it is stopped, `note` gets each call's problem as text, and PyTorch's way to run it."""

    def __init__(self, note: Note, device_type: str = "cuda") -> None:
        self.device_type, self._note = device_type, note
        self._swaps, self._undoing = Swaps(self), ExitStack()
        self._undoing.callback(self._swaps.remove)
        self._undoing.callback(Hooks(self).remove)
        self._undoing.enter_context(routed_by(self))

    def fuse(self, model: nn.Module) -> None:
        """Also notes the fused calls that `enable(model)` would make."""
        self._swaps.add(model)

    def stop(self) -> None:
        self._undoing.close()

    def wants(self, _operator: Operator) -> bool:
        return True

    def route(self, _operator: Operator, call: Call, _device: torch.device) -> Route:
        text = call.text

        def route(_args: Sequence[Any], _out: Tensor | None, theirs: Theirs) -> Any:
            self._note(text, theirs)
            return theirs()

        return route

    def decline(self, _operator: Operator, _reason: str) -> Route:
        return lambda _args, _out, theirs: theirs()

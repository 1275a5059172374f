"""Notes the problems of a program's calls, through the very hooks that would serve them."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .calls import Call
from .hooks import install_hooks
from .operators import Operator, Route, Theirs
from .patches import Patches
from .quantized import routed_by
from .swaps import Swaps

# Takes a call's problem as text, and how much the call should count in tuning.
Note = Callable[[str, float], None]

# The parts of a fused call run only if it loses its race, or the model is not given to `enable`.
_WEIGHT_OF_A_PART = 1 / 16


class _Thread(threading.local):
    weight = 1.0


class Recording:
    """Until it is stopped, `note` hears of every call, and PyTorch runs it."""

    def __init__(self, note: Note, device_type: str = "cuda") -> None:
        self.device_type, self._note, self._thread = device_type, note, _Thread()
        self._patches = Patches()
        self._swaps = Swaps(self, self._patches)
        install_hooks(self, self._patches)
        self._patches.enter_context(routed_by(self))

    def fuse(self, model: nn.Module) -> None:
        """Also notes the fused calls that `enable(model)` would make."""
        self._swaps.add(model)

    def stop(self) -> None:
        self._patches.close()

    def wants(self, _operator: Operator) -> bool:
        return True

    def route(self, operator: Operator, call: Call, _device: torch.device) -> Route:
        text, thread = call.text, self._thread

        def route(args: Sequence[Any], _out: Tensor | None, theirs: Theirs) -> Any:
            weight, thread.weight = thread.weight, _WEIGHT_OF_A_PART
            try:
                self._note(text, weight)
                return operator.their_way(args, theirs)
            finally:
                thread.weight = weight

        return route

    def decline(self, _operator: Operator, _reason: str) -> Route:
        return lambda _args, _out, theirs: theirs()

    def gives_up(self, _operator: Operator, _calls: int) -> bool:
        return False

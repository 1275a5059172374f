"""Gives a model's modules their fused `forward`."""

import functools
import re
import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from .fusions import FUSIONS, Forward, Serve
from .operators import Dispatcher, Operator, Router, Theirs
from .spelling import spelling

# Tracing runs a module's code, so it is kept to the kinds that may match.
_CANDIDATES = re.compile("Norm|MLP|Mlp|FeedForward|Intermediate|Output")


def _serving(operator: Operator, router: Router) -> Serve:
    call, device_type = Dispatcher(operator, router).call_unobserved, router.device_type

    def serve(args: tuple[Any, ...], theirs: Theirs) -> Any:
        # Under autocast, each of the parts has a type of its own.
        if torch.is_autocast_enabled(device_type) or torch._C._is_tracing():
            return theirs()
        return call(args, {}, theirs)

    return serve


class Swaps:
    """The class's `forward` is replaced, and acts only on the modules that were swapped.

    The modules themselves are untouched, so a copy, a replica or a pickle is an ordinary one.
    """

    def __init__(self, router: Router) -> None:
        self._fusions = [
            (fusion, _serving(fusion.operator, router))
            for fusion in FUSIONS
            if router.wants(fusion.operator)
        ]
        self._forwards: weakref.WeakKeyDictionary[nn.Module, Forward] = weakref.WeakKeyDictionary()
        self._seen: weakref.WeakSet[nn.Module] = weakref.WeakSet()
        self._originals: dict[type[nn.Module], Callable[..., Any]] = {}

    def add(self, model: nn.Module) -> None:
        for module in model.modules():
            if module in self._seen or not _CANDIDATES.search(type(module).__name__):
                continue
            self._seen.add(module)
            text = spelling(module)
            for fusion, serve in self._fusions:
                if match := re.fullmatch(fusion.pattern, text):
                    self._forwards[module] = fusion.fuse(match, serve)
                    self._replace_forward(type(module))

    def _replace_forward(self, kind: type[nn.Module]) -> None:
        owner = next(base for base in kind.__mro__ if "forward" in vars(base))
        if owner in self._originals:
            return
        original, forwards = (
            self._originals.setdefault(owner, vars(owner)["forward"]),
            self._forwards,
        )

        @functools.wraps(original)
        def forward(module: nn.Module, *args: Any, **kwargs: Any) -> Any:
            # A compiler makes its own fusions.
            if not torch.compiler.is_compiling() and not kwargs:
                fused = forwards.get(module)
                if fused and type(args[0]) is Tensor:
                    return fused(module, original, *args)
            return original(module, *args, **kwargs)

        owner.forward = forward  # type: ignore[attr-defined]

    def remove(self) -> None:
        for owner, original in self._originals.items():
            owner.forward = original

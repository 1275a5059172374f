"""Puts our kernels in the place of modules and functions, above PyTorch's dispatcher."""

import inspect
import re
import weakref
from collections.abc import Callable, Hashable
from typing import Any

from torch import nn

from . import functions
from .dispatch import Dispatcher
from .fusions import FUSIONS
from .internals import global_forward_hooks, global_forward_pre_hooks, has_autocast
from .layers import LAYERS, Layer
from .operators import Router
from .patches import Forward, Patches
from .probation import Probation
from .spelling import is_watched, likeness, spelling

# Tracing runs a module's code, so it is kept to the kinds that may match.
_CANDIDATES = re.compile(
    "Norm|MLP|Mlp|FeedForward|Intermediate|Output|GELU|Bottleneck|BasicBlock|Sequential"
)


def _guarded(fused: Forward, skipped: list[tuple[str, nn.Module]]) -> Forward:
    """A fused `forward` no longer calls some children, so it gives way once those calls matter.

    It also does under autocast, where `a += b` and `a + b` may differ in type, and are spelt alike.
    """

    def forward(module: Any, original: Forward, *inputs: Any) -> Any:
        if global_forward_hooks or global_forward_pre_hooks or has_autocast():
            return original(module, *inputs)
        for name, child in skipped:
            if module._modules.get(name) is not child or is_watched(child):
                return original(module, *inputs)
        return fused(module, original, *inputs)

    return forward


def _swap_layer(layer: Layer, router: Router, patches: Patches) -> None:
    kind, operator, launch = layer
    probation = Probation(operator, router, patches)
    forward = launch(Dispatcher(probation.operator, router).call)
    # A subclass may mean something else by its weights.
    probation.set_forward(
        kind, lambda module: forward if type(module) is kind else None, probation.counting
    )
    ours = kind.forward
    probation.is_topmost.append(lambda: kind.forward is ours)


class Swaps:
    """PyTorch's own layers are swapped at once, and a model's modules when it is added."""

    def __init__(self, router: Router, patches: Patches) -> None:
        self._patches = patches
        for layer in LAYERS:
            if router.wants(layer.operator):
                _swap_layer(layer, router, patches)
        fused = (*(of.operator for of in FUSIONS), functions.ROTARY, functions.GROUPED_ATTENTION)
        self._servings = {of.name: Dispatcher(of, router).call for of in fused if router.wants(of)}
        self._forwards: dict[type, weakref.WeakKeyDictionary[nn.Module, Forward]] = {}
        self._seen: weakref.WeakSet[object] = weakref.WeakSet()

    def add(self, model: nn.Module) -> None:
        spellings: dict[Hashable, str] = {}
        for module in model.modules():
            kind = type(module)
            if _CANDIDATES.search(kind.__name__) and self._is_new(module):
                if (key := likeness(module)) not in spellings:
                    spellings[key] = spelling(module)
                self._swap_module(module, spellings[key])
            if "Attention" in kind.__name__ and self._is_new(kind):
                self._swap_functions(inspect.unwrap(kind.forward))

    def _is_new(self, thing: object) -> bool:
        is_new = thing not in self._seen
        self._seen.add(thing)
        return is_new

    def _swap_module(self, module: nn.Module, text: str) -> None:
        kind = type(module)
        for operator, pattern, fuse in FUSIONS:
            serve, match = self._servings.get(operator.name), re.fullmatch(pattern, text)
            if not (serve and match):
                continue
            if kind not in self._forwards:
                self._forwards[kind] = weakref.WeakKeyDictionary()
                self._patches.set_forward(kind, self._forwards[kind].get)
            skipped = [each for each in module.named_children() if f"self.{each[0]}(" not in text]
            self._forwards[kind][module] = _guarded(fuse(match, serve), skipped)

    def _swap_functions(self, forward: Callable[..., Any]) -> None:
        names = getattr(forward, "__globals__", {})
        rotary, serve = names.get("apply_rotary_pos_emb"), self._servings.get(functions.ROTARY.name)
        if serve and rotary and self._is_new(rotary) and functions.is_rotary(rotary):
            self._seen.add(fused := functions.fused_rotary(rotary, serve))
            self._patches.set_entry(names, "apply_rotary_pos_emb", fused)

        table = names.get("ALL_ATTENTION_FUNCTIONS", {})
        attend, serve = table.get("sdpa"), self._servings.get(functions.GROUPED_ATTENTION.name)
        if serve and attend and self._is_new(attend) and functions.is_attention(attend):
            self._seen.add(fused := functions.fused_attention(attend, serve))
            self._patches.set_entry(table, "sdpa", fused)

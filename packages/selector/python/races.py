"""Whether one of our kernels beats PyTorch, which only this machine and this PyTorch can say."""

import json
from collections.abc import Callable, Hashable
from typing import NamedTuple

import torch

from .cache import read_cache, write_cache
from .calls import Call
from .gpus import Cost, Gpus

# Sizes that agree in this many leading bits share a race, so a growing size needs few.
_SIZE_BITS = 3
# A kernel that spares the host more than it loses may be this much slower, if nothing hides that.
_LEEWAY = 1.04
# A race times the launch alone. The way into a hook costs the host about half as much again.
_WITH_ENTRY = 1.5


class Race(NamedTuple):
    ours: Cost
    theirs: Cost

    def graph_refusal(self) -> str | None:
        """Why PyTorch should keep the call in a graph, whose replay costs the host nothing."""
        return None if self.ours.gpu < self.theirs.gpu else "PyTorch's kernel is faster"

    def eager_refusal(self, *, pays_entry: bool) -> str | None:
        """`pays_entry` says whether catching the call is a cost that declining could save."""
        ours = Cost(self.ours.gpu, self.ours.host * (_WITH_ENTRY if pays_entry else 1))
        # The host and the GPU may wait for each other, or work side by side.
        if sum(ours) < sum(self.theirs) and max(ours) <= _LEEWAY * max(self.theirs):
            return None
        return self.graph_refusal() or "outside a graph, the gain would not repay the host's time"


def _rounded(value: object) -> object:
    if type(value) is not int:
        return value
    dropped = max(value.bit_length() - _SIZE_BITS, 0)
    return value >> dropped << dropped


class Races:
    """Results are kept on disk, so that the next run makes the same choices at no cost."""

    def __init__(self, gpus: Gpus) -> None:
        self._gpus = gpus
        self._known: dict[Hashable, Race] = {}

    def key(self, operator: str, call: Call, kernel: str, source: str, ordinal: int) -> Hashable:
        sizes = tuple((name, _rounded(value)) for name, value in call.fields.items())
        # PyTorch's own kernels are slower at sizes that are not whole vectors.
        ragged = tuple(name for name, size in call.fields.items() if type(size) is int and size % 8)
        rival = (torch.__version__, torch.backends.cudnn.benchmark)
        return (self._gpus.name(ordinal), rival, operator, sizes, ragged, kernel, source)

    def recall(self, key: Hashable) -> Race | None:
        if key not in self._known and (stored := read_cache("race", key)):
            self._known[key] = Race(*(Cost(*cost) for cost in json.loads(stored)))
        return self._known.get(key)

    def run(
        self, key: Hashable, ordinal: int, ours: Callable[[], object], theirs: Callable[[], object]
    ) -> Race:
        race = self._known[key] = Race(*self._gpus.measure(ordinal, [ours, theirs]))
        write_cache("race", key, json.dumps(race).encode())
        return race

"""Every call pays for a hook or a swapped layer, so one that serves nothing is taken out again."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .operators import Operator, Router
from .patches import Patches

# By then the host has lost some tens of milliseconds.
CALLS = 4096


class Probation(Patches):
    """The patches that catch one operator's calls."""

    def __init__(self, operator: Operator, router: Router, owner: Patches) -> None:
        super().__init__()
        original = operator.original and self.counting(operator.original)
        self.operator = replace(operator, original=original, is_on_probation=True)
        self._router = router
        self._calls = 0
        self._threads: set[int] = set()
        # Each says whether a patch is still the topmost, since one above it would lean on it.
        self.is_topmost: list[Callable[[], bool]] = []
        owner.callback(self.is_topmost.clear)
        owner.enter_context(self)

    def counting(self, theirs: Callable[..., Any]) -> Callable[..., Any]:
        """Counts the calls that go on to PyTorch."""

        def counted(*args: Any, **kwargs: Any) -> Any:
            result = theirs(*args, **kwargs)
            if self._calls < CALLS:
                self._calls += 1
                self._threads.add(threading.get_ident())
                if self._calls == CALLS:
                    self._review()
            return result

        return counted

    def _review(self) -> None:
        # PyTorch's table of kernels may not change while another thread reads it.
        can_leave = len(self._threads) == 1 and all(check() for check in self.is_topmost)
        if can_leave and self._router.gives_up(self.operator, CALLS):
            self.close()

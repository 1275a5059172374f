"""The launcher of a single-file export, whose caller owns the memory."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from .catalog import Card, Catalog, Problem
from .driver import Context
from .failures import Failures
from .plan import Plan

# A workspace starts with counters that kernels expect at zero, and leave so.
_COUNTER_BYTES = 65536
_ALIGNMENT = 256
_MOST_PLANS = 4096


def _address(buffer: Any) -> int:
    """An address, from itself or from a tensor that knows its own."""
    return int(buffer.data_ptr() if hasattr(buffer, "data_ptr") else buffer or 0)


class BaseLauncher:
    def __init__(self, catalog: Catalog, nvrtc: str | None) -> None:
        self._card = Card(catalog, Context(), nvrtc)
        self._planned = functools.lru_cache(_MOST_PLANS)(self._plan)
        self._failures = Failures("a kernel's calls are not covered")

    def warm_up(self) -> bool:
        """Compiles all the kernels in parallel, and says whether every one can run."""
        errors = self._card.warm_up() if self._card.suits else []
        for error in errors:
            self._failures.warn(error)
        return self._card.suits and not errors

    def _plan(self, op: str, fields: tuple[tuple[str, Any], ...]) -> tuple[Plan, int] | None:
        """The selected kernel's plan and source, if the problem is covered."""
        operation, problem = self._card.catalog.operations[op], dict(fields)
        kernel = operation.select(problem)
        if not self._card.suits or kernel is None or kernel.vendor:
            return None
        recipe = operation.recipes[self._card.catalog.kernels.index(kernel)]
        plan = self._card.plan(operation, recipe, problem)
        return (plan, recipe.source) if plan.counter_bytes <= _COUNTER_BYTES else None

    def _workspace_bytes(self, op: str, problem: Problem) -> int:
        planned = self._planned(op, tuple(problem.items()))
        return _COUNTER_BYTES + planned[0].scratch_bytes if planned else 0

    def _run(
        self,
        op: str,
        problem: Problem,
        buffers: Sequence[object],
        workspace: Any,
        stream: Any,
    ) -> bool:
        planned = self._planned(op, tuple(problem.items()))
        if not planned:
            return False
        plan, source = planned
        addresses = [_address(buffer) for buffer in buffers]
        if any(not addresses[at] or addresses[at] % _ALIGNMENT for at in plan.operands_used):
            return False
        is_tensor = hasattr(workspace, "nbytes")
        memory, size = (workspace, workspace.nbytes) if is_tensor else workspace or (0, 0)
        start, needed = _address(memory), _COUNTER_BYTES + plan.scratch_bytes
        if needed > size or start % _ALIGNMENT:
            raise ValueError(f"the workspace needs {needed} bytes, aligned to {_ALIGNMENT}")
        if not plan.is_bound:
            try:
                plan.bind(self._card.module(source))
            except RuntimeError as error:
                self._failures.warn(error)
                return False
        handle = getattr(stream, "cuda_stream", stream)
        plan.run([*addresses, start, start + _COUNTER_BYTES], handle)
        return True

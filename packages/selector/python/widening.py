"""PyTorch's indices have 64 bits, and our kernels write 32."""

import ctypes
from collections.abc import Callable, Sequence

from .driver import Context
from .plan import Plan

_THREADS = 256

SOURCE = """\
extern "C" __global__ void widen(const int* narrow, long long* wide, long long count) {
  const long long at = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) wide[at] = narrow[at];
}
"""


class Widening(Plan):
    """Another plan that writes its indices to scratch memory, and then a launch that widens them.

    PyTorch's own conversion would cost the host as much again as that whole plan.
    """

    def __init__(
        self,
        context: Context,
        module: Callable[[], ctypes.c_void_p],
        narrow: Plan,
        operand: int,
        count: int,
    ) -> None:
        super().__init__(context, 2)
        self.buffer(0, 0, 4 * count)
        self.buffer(1, 0, 8 * count)
        self.integer(count)
        grid, block, cluster = (-(-count // _THREADS), 1, 1), (_THREADS, 1, 1), (1, 1, 1)
        self.launch("widen", *grid, *block, *cluster, 0, False)
        self._module, self._narrow, self._operand = module, narrow, operand
        self.operands_used, self.counter_bytes = narrow.operands_used, narrow.counter_bytes
        self.scratch_bytes = narrow.scratch_bytes + 4 * count

    def bind(self, module: ctypes.c_void_p) -> None:
        self._narrow.bind(module)
        super().bind(self._module())

    def run(self, addresses: Sequence[int], stream: int | None) -> None:
        diverted, indices = list(addresses), addresses[-1] + self._narrow.scratch_bytes
        diverted[self._operand] = indices
        self._narrow.run(diverted, stream)
        super().run((indices, addresses[self._operand]), stream)

"""Times what one call costs the host, with an exported package and without."""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from protocol import serve
from torch import Tensor, nn
from torch.nn import functional

# Too few to fill the driver's queue, so the host never waits for the GPU.
CALLS = 100
Result = TypeVar("Result")


def build_calls() -> dict[str, Callable[[], Tensor]]:
    def draw(*shape: int) -> Tensor:
        return torch.randn(shape, dtype=torch.bfloat16)

    token, prompt, weight, bias = draw(1, 4096), draw(1, 512, 4096), draw(1024, 4096), draw(1024)
    transposed, scale, heads = weight.T, draw(4096), draw(1, 128, 12, 64).transpose(1, 2)
    images, odd = torch.randn(1, 256, 14, 14), torch.randn(7, 7)
    linear, norm = nn.Linear(4096, 1024).bfloat16(), nn.LayerNorm(4096).bfloat16()
    odd_layer = nn.Linear(7, 7)
    convolution = nn.Conv2d(256, 256, 3, padding=1, bias=False)
    return {
        "mm, 1 token": lambda: torch.mm(token, transposed),
        "linear, 1 token": lambda: functional.linear(token, weight, bias),
        "linear, 512 tokens": lambda: functional.linear(prompt, weight, bias),
        "nn.Linear, 1 token": lambda: linear(token),
        "nn.Linear, 512 tokens": lambda: linear(prompt),
        "conv2d": lambda: functional.conv2d(images, convolution.weight, padding=1),
        "nn.Conv2d": lambda: convolution(images),
        "attention": lambda: functional.scaled_dot_product_attention(heads, heads, heads),
        "rms_norm": lambda: functional.rms_norm(token, (4096,), scale),
        "layer_norm": lambda: functional.layer_norm(token, (4096,), scale, scale),
        "nn.LayerNorm": lambda: norm(token),
        "softmax": lambda: token.softmax(-1),
        "topk": lambda: token.topk(8).values,
        "mm, declined": lambda: torch.mm(odd, odd),
        "nn.Linear, declined": lambda: odd_layer(odd),
    }


class HostTimer:
    def record(self, folder: str) -> list[str]:
        """The problems of the calls that are to be served."""
        sys.path.insert(0, folder)
        with torch.device("cuda"):
            self._calls = build_calls()
        problems: set[str] = set()
        recorder = importlib.import_module("recorder.recording")
        recording = recorder.Recording(lambda text, _: problems.add(text))
        for name, call in self._calls.items():
            if "declined" not in name:
                call()
        recording.stop()
        return sorted(problems)

    def open(self) -> dict[str, Any]:
        importlib.invalidate_caches()
        self._package: Any = importlib.import_module("tuned")
        self._package.warm_up()
        return {"peer": f"PyTorch {torch.__version__}", "names": list(self._calls)}

    def check(self, name: str) -> dict[str, float]:
        expected, before = self._calls[name]().double(), self._served()
        error = (self._ours(self._calls[name]) - expected).norm() / expected.norm()
        return {"error": float(error.nan_to_num(1)), "served": self._served() - before}

    def sample(self, name: str, side: str) -> float:
        def micros() -> float:
            call = self._calls[name]
            call()
            torch.cuda.synchronize()
            before = time.perf_counter()
            for _ in range(CALLS):
                call()
            return 1e6 * (time.perf_counter() - before) / CALLS

        return self._ours(micros) if side == "ours" else micros()

    def _ours(self, work: Callable[[], Result]) -> Result:
        # With this setting there are no races, so a call is served even where that does not pay.
        torch.backends.cudnn.deterministic = True
        self._package.enable()
        try:
            return work()
        finally:
            self._package.disable()
            torch.backends.cudnn.deterministic = False

    def _served(self) -> int:
        return sum(line["calls"] for line in self._package.report() if line["served"])


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    serve(HostTimer())

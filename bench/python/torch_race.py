"""Runs one model with and without an exported package, and checks both against a wider type."""

import collections
import copy
import importlib
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from protocol import serve
from torch import Tensor, nn
from torch_models import Case, Step, build_model, build_step

SAMPLE_SECONDS = 0.04
SIDES = ("ours", "theirs")


class Models(NamedTuple):
    # The same model, unless ours is quantised.
    ours: nn.Module
    theirs: nn.Module


def captured(step: Step) -> Step:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = step()

    # The graph holds only the addresses of the step's inputs, which `_step` keeps alive.
    def replay(_step: Step = step) -> Tensor:
        graph.replay()
        return output

    output.fill_(torch.nan)
    return replay


def relative_error(found: Tensor, expected: Tensor) -> float | None:
    error = (found.to(expected.dtype) - expected).norm() / expected.norm()
    return float(error) if error.isfinite() else None


class TorchRace:
    def open(self, package: str, device: str, is_small: bool) -> dict[str, str]:
        sys.path.insert(0, str(Path(package).parent))
        self._package: Any = importlib.import_module(Path(package).name)
        self._device, self._is_small = device, is_small
        self._loaded: tuple[object, Models] | None = None
        self._steps: dict[str, Step] = {}
        return {
            "peer": f"PyTorch {torch.__version__}, transformers {transformers.__version__}",
            "card": torch.cuda.get_device_name() if device == "cuda" else device,
        }

    def warm_up(self) -> None:
        self._package.warm_up()

    def record(self, case: Case) -> dict[str, int]:
        """Each problem's calls, scaled by the steps in a second so that all cases count alike."""
        model = self._models(case, int4=False).ours
        step = build_step(model, case)
        step()
        steps_in_a_second = 1e6 / self._time(step)
        counts: dict[str, float] = collections.defaultdict(float)

        def count(problem: str, weight: float) -> None:
            counts[problem] += weight

        recorder = importlib.import_module(f"{self._package.__name__}.recording")
        recording = recorder.Recording(count, self._device)
        try:
            recording.fuse(model)
            step()
            if self._device == "cuda":
                # transformers masks its attention otherwise while a graph is captured.
                captured(step)
        finally:
            recording.stop()
        return {text: round(count * steps_in_a_second) or 1 for text, count in counts.items()}

    def start(self, case: Case, int4: bool, compiled: bool, graphs: bool) -> dict[str, Any]:
        """Sets both sides up, and gives their errors, and the calls of one step that we serve."""
        self._steps.clear()
        self._package.disable()
        self._current, self._is_captured = self._models(case, int4), graphs
        theirs = self._current.theirs
        wider = torch.float32 if next(theirs.parameters()).element_size() < 4 else torch.float64
        expected = build_step(copy.deepcopy(theirs).to(wider), case)()
        found: dict[str, Any] = {}
        for side in SIDES:
            model = getattr(self._current, side)
            step = build_step(model, case, torch.compile(model) if compiled else None)
            self._turn_to(side)
            step()
            before = self._served_calls()
            self._steps[side] = captured(step) if graphs else step
            error = relative_error(self._steps[side](), expected)
            found[side] = {"error": error, "servedCalls": self._served_calls() - before}
        return found

    def sample(self, side: str) -> float:
        if not self._is_captured:
            self._turn_to(side)
        self._steps[side]()
        return self._time(self._steps[side])

    def _models(self, case: Case, int4: bool) -> Models:
        key = (case["model"], case.get("layers"), int4)
        if not self._loaded or self._loaded[0] != key:
            with torch.device(self._device):
                ours = theirs = build_model(case["model"], case.get("layers"), self._is_small)
            if int4:
                ours = copy.deepcopy(theirs)
                # The peer gets the rounded weights, so that both sides have one right answer.
                for name in self._package.quantize(ours, "int4"):
                    layer: Any = ours.get_submodule(name)
                    theirs.get_parameter(f"{name}.weight").copy_(layer.weight)
            self._loaded = key, Models(ours, theirs)
        return self._loaded[1]

    def _turn_to(self, side: str) -> None:
        if side == "ours":
            self._package.enable(self._current.ours)
        else:
            self._package.disable()

    def _served_calls(self) -> int:
        return sum(line["calls"] for line in self._package.report() if line["served"])

    def _time(self, step: Step) -> float:
        """Microseconds for a step, each of which is waited for, as its result would be."""
        wait = torch.get_device_module(self._device).synchronize
        wait()
        before, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - before) < SAMPLE_SECONDS:
            step()
            wait()
            steps += 1
        return 1e6 * elapsed / steps


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    serve(TorchRace())

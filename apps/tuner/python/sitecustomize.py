"""Python runs this as it starts, in every process of a program that `kernelpick try` runs.

It waits for the program to import PyTorch, and so costs any other process next to nothing.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType


class TorchWatcher:
    """A finder that leaves the finding to the others, and acts once PyTorch has loaded."""

    def __init__(self) -> None:
        self._is_finding = False

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != "torch" or self._is_finding:
            return None
        self._is_finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_finding = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_attach(module: ModuleType) -> None:
                load(module)
                if module.__name__ == name:
                    importlib.import_module("kernelpick_probe").attach()

            spec.loader.exec_module = load_and_attach  # type: ignore[method-assign]
        return spec


def run_hidden_module() -> None:
    """Runs the `sitecustomize` that Python would have found if this one had not come first."""
    others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        sys.modules[__name__] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if "KERNELPICK_TRY" in os.environ:
    sys.meta_path.insert(0, TorchWatcher())
run_hidden_module()

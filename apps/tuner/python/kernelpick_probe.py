"""Records, serves or only times a process's calls for `kernelpick try`, and leaves notes in a file.

KERNELPICK_TRY holds JSON: the `task`, the folder of the exported `package`, and one for `notes`.
"""

from __future__ import annotations

import atexit
import collections
import contextlib
import importlib.util
import json
import math
import multiprocessing.util
import os
import sys
import time
import uuid
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch import nn

# Not the package's own name, which the program may be using.
_PACKAGE = "kernelpick_tuned"


class Notes:
    """Lines of JSON, in a file for each process."""

    def __init__(self, folder: str) -> None:
        self._folder, self._name = Path(folder), uuid.uuid4().hex

    def write(self, *notes: dict[str, Any]) -> None:
        # A process may outlive the run, and the folder with it.
        if self._folder.exists():
            with open(self._folder / f"{self._name}-{os.getpid()}", "a", encoding="utf8") as file:
                file.writelines(f"{json.dumps(note)}\n" for note in notes)


class ModelFinder:
    """Hands over the modules that the program has built, just before it next calls one."""

    def __init__(self, take: Callable[[nn.Module], None]) -> None:
        self._take = take
        self._built: weakref.WeakValueDictionary[int, nn.Module] = weakref.WeakValueDictionary()
        self._hook: torch.utils.hooks.RemovableHandle | None = None
        self._watch_calls()
        nn.modules.module.register_module_module_registration_hook(self._on_built)

    def _watch_calls(self) -> None:
        self._hook = self._hook or nn.modules.module.register_module_forward_pre_hook(self._on_call)

    def _on_built(self, parent: nn.Module, _name: str, _child: nn.Module | None) -> None:
        if not torch.compiler.is_compiling():
            self._built[id(parent)] = parent
            self._watch_calls()

    def _on_call(self, called: nn.Module, _args: object) -> None:
        if not self._hook or torch.compiler.is_compiling():
            return
        # While the hook is in place, it slows every module's calls.
        self._hook.remove()
        self._hook, modules = None, [called, *self._built.values()]
        self._built.clear()
        for module in modules:
            self._take(module)


def at_exit(action: Callable[[], None]) -> None:
    """Also in the processes that multiprocessing forks, which skip `atexit`."""
    atexit.register(action)
    multiprocessing.util.register_after_fork(
        sys.modules[__name__], lambda _: multiprocessing.util.Finalize(None, action, exitpriority=0)
    )


def note_times(notes: Notes) -> None:
    """Notes when the process first calls a module, and when it then ends."""
    has_started = False

    def start(_module: nn.Module, _args: object) -> None:
        nonlocal has_started
        if not torch.compiler.is_compiling():
            has_started = True
            hook.remove()
            notes.write({"started": time.time()})

    def end() -> None:
        if has_started:
            # The program need not have waited for its last kernels. If one failed, it has said so.
            if torch.cuda.is_initialized():
                with contextlib.suppress(RuntimeError):
                    torch.cuda.synchronize()
            notes.write({"ended": time.time()})

    hook = nn.modules.module.register_module_forward_pre_hook(start)
    at_exit(end)


def record(package: ModuleType, notes: Notes) -> None:
    counts: dict[str, float] = collections.defaultdict(float)

    def count(problem: str, weight: float) -> None:
        before = counts[problem]
        calls = counts[problem] = before + weight
        # A worker that is killed has then still told of all its problems, and half of its calls.
        if math.frexp(calls)[1] != math.frexp(before)[1]:
            notes.write({"problem": problem, "calls": calls})

    recorder = importlib.import_module(f"{_PACKAGE}.recording")
    ModelFinder(recorder.Recording(count, package.SERVER.device_type).fuse)
    os.register_at_fork(after_in_child=counts.clear)
    at_exit(lambda: notes.write(*({"problem": key, "calls": n} for key, n in counts.items())))


def serve(package: ModuleType, notes: Notes) -> None:
    package.enable()
    ModelFinder(package.enable)
    at_exit(lambda: notes.write(*package.report()))


def load_package(folder: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(_PACKAGE, Path(folder, "__init__.py"))
    assert spec and spec.loader
    package = sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def attach() -> None:
    """Whatever goes wrong here is noted, and must not stop the program."""
    setting = json.loads(os.environ["KERNELPICK_TRY"])
    notes = Notes(setting["notes"])
    notes.write({"python": sys.executable})
    try:
        note_times(notes)
        if setting["task"] == "time":
            return
        task = {"record": record, "serve": serve}[setting["task"]]
        package = load_package(setting["package"])
        # A process that has no use for the card, such as a loader of data, needs no warning.
        with warnings.catch_warnings(record=True) as reasons:
            warnings.simplefilter("always")
            can_serve = package.SERVER.can_serve()
        if can_serve:
            task(package, notes)
        else:
            notes.write({"obstacle": str(reasons[-1].message).partition(", since ")[2]})
    except Exception as error:
        notes.write({"failure": f"{type(error).__name__}: {error} (PyTorch {torch.__version__})"})

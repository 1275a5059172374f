"""Serves a call with the selector's kernel, where that beats PyTorch."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from . import internals, selection
from .calls import Call, Declined, require
from .catalog import Recipe
from .failures import Failures
from .gpus import Gpus
from .launches import Device, Launch
from .operators import Operator, Route, Theirs
from .races import Race, Races
from .reports import Line, Tally


class Server:
    def __init__(self, gpus: Gpus) -> None:
        self.gpus, self.device_type = gpus, gpus.device_type
        self.races, self.tally = Races(gpus), Tally()
        self._devices: dict[int, Device] = {}
        self.failure = Failures(f"{__package__} leaves calls to PyTorch").warn

    def can_serve(self) -> bool:
        if not hasattr(torch.library, "get_kernel"):
            self.failure(f"it needs PyTorch 2.9, and this is {torch.__version__}")
        elif internals.missing:
            self.failure(f"PyTorch {torch.__version__} has no {' or '.join(internals.missing)}")
        elif not self.gpus.is_available():
            self.failure("PyTorch finds no CUDA device")
        else:
            return True
        return False

    def wants(self, operator: Operator) -> bool:
        operation = selection.CATALOG.operations.get(operator.op)
        kernels = [selection.CATALOG.kernels[at] for at in operation.recipes] if operation else []
        needs = operator.needs.items()
        return any(
            all(name not in given or given[name] in values for name, values in needs)
            for given in (kernel.parameters for kernel in kernels)
        )

    def decline(self, operator: Operator, reason: str, problem: str = "") -> Route:
        line = self.tally.line(operator.name, problem, False, reason)

        def route(args: Sequence[Any], _out: Tensor | None, theirs: Theirs) -> Any:
            line.calls += 1
            return operator.their_way(args, theirs) if problem else theirs()

        return route

    def route(self, operator: Operator, call: Call, device: torch.device) -> Route:
        try:
            return _Contest(self, operator, call, device).route
        except Declined as reason:
            if not operator.has_rival:
                self.failure(f"it has no kernel for an {operator.name}: {reason}")
            return self.decline(operator, str(reason), call.text)
        except Exception as error:
            return self.decline(operator, self.failure(error), call.text)

    def gives_up(self, operator: Operator, calls: int) -> bool:
        if self.tally.has_served(operator.name):
            return False
        reason = f"it served none of its first {calls} calls, so PyTorch has it back"
        self.tally.line(operator.name, "", False, reason).calls += 1
        return True

    def device(self, ordinal: int) -> Device:
        if ordinal not in self._devices:
            self._devices[ordinal] = Device(selection.CATALOG, self.gpus, ordinal)
        device = self._devices[ordinal]
        if not device.card.suits:
            found, tuned = device.card.context.capability, selection.CATALOG.capability
            raise RuntimeError(f"the kernels were tuned for sm_{tuned}, and the card is sm_{found}")
        return device

    def warm_up(self) -> None:
        try:
            errors = self.device(self.gpus.current()).card.warm_up()
        except Exception as error:
            errors = [error]
        for each in errors:
            self.failure(each)


def _is_deterministic() -> bool:
    return bool(internals.has_deterministic_algorithms() or internals.has_deterministic_cudnn())


@functools.cache
def _digest(source: int) -> str:
    return hashlib.sha256(selection.CATALOG.source(source).encode()).hexdigest()


class _Contest:
    """The calls of one signature for which the selector has a kernel of ours."""

    def __init__(self, server: Server, operator: Operator, call: Call, place: torch.device) -> None:
        operation = selection.CATALOG.operations.get(call.op)
        if operation is None:
            raise Declined(f"no {call.op} was tuned")
        problem = getattr(selection, f"{call.op}_problem")(**call.fields)
        kernel = operation.select(problem)
        require(kernel, "no kernel was tuned for its types, layout and epilogue")
        require(not kernel.vendor, "the vendor's library won in tuning")
        recipe: Recipe = operation.recipes[selection.CATALOG.kernels.index(kernel)]
        require(recipe.deterministic or not _is_deterministic(), "its kernel is not deterministic")

        self._server, self._operator, self._call, self._kernel = server, operator, call, kernel
        self._device = device = server.device(place.index or 0)
        self._plan = device.card.plan(operation, recipe, problem)
        self._launch = Launch(device, self._plan, operation.operands, call)
        self._source = recipe.source
        self._key = server.races.key(
            operator.name, call, kernel.name, _digest(recipe.source), device.ordinal
        )
        # Where results must be reproducible, the choice may not depend on a timing.
        self._needs_race = operator.has_rival and not _is_deterministic()
        self._is_capturing: Callable[[], bool] = server.gpus.is_capturing
        # What becomes of a call outside a graph, and in one.
        self._outcomes: tuple[Line, Line] | None = None

    def route(self, args: Sequence[Any], out: Tensor | None, theirs: Theirs) -> Any:
        eager, captured = self._outcomes or self._settle(args, out, theirs)
        line = captured if eager is not captured and self._is_capturing() else eager
        if line.served:
            try:
                result = self._launch.run(args, out)
            except torch.OutOfMemoryError:
                line = self._line("there is no room for its scratch memory")
            except RuntimeError as error:
                line, _ = self._fail(self._server.failure(error))
            else:
                if result is not None:
                    line.calls += 1
                    return result
                line = self._line("an operand is not aligned to 32 bytes, or is also the result")
        line.calls += 1
        return self._operator.their_way(args, theirs)

    def _line(self, refusal: str | None, race: Race | None = None) -> Line:
        line = self._server.tally.line(
            self._operator.name,
            self._call.text,
            refusal is None,
            refusal or f"by {self._kernel.variant}",
        )
        if race:
            line.micros, line.pytorch_micros = race.ours.gpu, race.theirs.gpu
        return line

    def _fail(self, reason: str) -> tuple[Line, Line]:
        self._outcomes = (self._line(reason),) * 2
        return self._outcomes

    def _bind(self) -> None:
        module = self._device.card.module(self._source)
        with self._device.lock:
            if not self._plan.is_bound:
                self._plan.bind(module)

    def _refusals(self, race: Race | None) -> tuple[str | None, str | None]:
        if race is None:
            return None, None
        return race.eager_refusal(pays_entry=self._operator.is_on_probation), race.graph_refusal()

    def _settle(self, args: Sequence[Any], out: Tensor | None, theirs: Theirs) -> tuple[Line, Line]:
        races = self._server.races
        race = races.recall(self._key) if self._needs_race else None
        try:
            if None in self._refusals(race):
                self._bind()
            if self._needs_race and not race:
                ours = functools.partial(self._launch.run, args, out)
                # Nothing can be timed during a capture, so the selector's word stands for now.
                if self._is_capturing() or ours() is None:
                    return (self._line(None),) * 2
                rival = functools.partial(self._operator.their_way, args, theirs)
                with self._server.tally.paused():
                    race = races.run(self._key, self._device.ordinal, ours, rival)
        except torch.OutOfMemoryError:
            return self._fail("there was no room to race it")
        except RuntimeError as error:
            return self._fail(self._server.failure(error))
        eager, captured = self._refusals(race)
        self._outcomes = self._line(eager, race), self._line(captured, race)
        return self._outcomes


SERVER = Server(Gpus())

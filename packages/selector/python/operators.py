"""The calls that can be served, and how each finds its way at little cost to the host."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor

from .calls import Call, Declined, require

_PLAIN = (Tensor, torch.nn.Parameter)
# A cache of keys that grows brings a new signature with every token.
_MOST_ROUTES = 4096
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Runs a call as PyTorch would have. It may be run several times.
Theirs = Callable[[], Any]
# Takes a call's positional arguments, the tensor for its result if it names one, and PyTorch's way.
Route = Callable[[Sequence[Any], Tensor | None, Theirs], Any]
# Takes the arguments that an operator describes, and PyTorch's way to the same result.
Serve = Callable[[tuple[Any, ...], Theirs], Tensor]


@dataclass(frozen=True)
class Operator:
    """An operator of PyTorch's, or a chain of them that we fuse."""

    name: str
    # The operation whose kernels serve it.
    op: str
    # Takes the operator's arguments, and raises Declined for what no problem can say.
    describe: Callable[..., Call]
    # What a kernel must have compiled in to be of any use to it.
    needs: Mapping[str, Sequence[object]] = field(default_factory=dict)
    # Reads the global settings that `describe` goes by.
    settings: Callable[[], Hashable] = tuple
    # Whether PyTorch has a kernel worth racing against.
    has_rival: bool = True


class Router(Protocol):
    """Decides what becomes of calls: the server launches kernels, and the recorder takes notes."""

    device_type: str

    def wants(self, operator: Operator) -> bool: ...

    def route(self, operator: Operator, call: Call, device: torch.device) -> Route: ...

    def decline(self, operator: Operator, reason: str) -> Route: ...


def never_compiled(function: _Function) -> _Function:
    """Dynamo takes any frame that starts in the uncompiled parts of a compiled function.

    Unlike `torch.compiler.disable`, this costs a call nothing, and does not import the compiler.
    """
    frames = torch._C._dynamo.eval_frame
    # A PyTorch that is too old must get as far as `enable`, which says so.
    if hasattr(frames, "set_code_exec_strategy"):
        skip = frames._FrameAction.SKIP
        frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))
    return function


def is_deterministic() -> bool:
    return torch._C._get_deterministic_algorithms() or torch._C._get_cudnn_deterministic()


def is_observed(args: Sequence[Any]) -> bool:
    """Whether autograd, a transform or a tracer must see a call's parts, which we would skip."""
    needs_gradients = torch.is_grad_enabled()
    for value in args:
        if isinstance(value, Tensor) and (
            type(value) not in _PLAIN or (needs_gradients and value.requires_grad)
        ):
            return True
    return bool(
        torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch.autograd.forward_ad._current_level >= 0
    )


class Dispatcher:
    """Sends one operator's calls along the route that was found for their signature."""

    def __init__(self, operator: Operator, router: Router) -> None:
        self._operator, self._router, self._settings = operator, router, operator.settings
        self._routes: dict[Hashable, Route] = {}
        self.observed = router.decline(operator, "gradients or a tracer need PyTorch's own steps")

    @never_compiled
    def call(self, args: Sequence[Any], kwargs: Mapping[str, Any], theirs: Theirs) -> Any:
        """For a call that autograd has already dealt with."""
        signature: list[Hashable] = [self._settings(), is_deterministic(), *kwargs]
        try:
            for value in (*args, *kwargs.values()) if kwargs else args:
                if isinstance(value, Tensor):
                    signature += value.shape, value.stride(), value.dtype, value.device
                else:
                    signature.append(tuple(value) if type(value) is list else value)
        except RuntimeError:
            # A nested tensor has no shape, and a sparse one no strides.
            return theirs()
        key = tuple(signature)
        route = self._routes.get(key)
        if route is None:
            if len(self._routes) >= _MOST_ROUTES:
                self._routes.clear()
            route = self._routes[key] = self._find_route(args, dict(kwargs))
        return route(args, kwargs.get("out"), theirs)

    def call_unobserved(
        self, args: Sequence[Any], kwargs: Mapping[str, Any], theirs: Theirs
    ) -> Any:
        """For a call that comes before autograd, which must not lose sight of it."""
        if is_observed(args):
            return self.observed(args, None, theirs)
        return self.call(args, kwargs, theirs)

    def _find_route(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Route:
        operator, router = self._operator, self._router
        out = kwargs.pop("out", None)
        tensors = [value for value in (*args, out) if isinstance(value, Tensor)]
        device = tensors[0].device
        try:
            require(device.type == router.device_type, f"it is on {device}")
            require(all(tensor.device == device for tensor in tensors), "its devices differ")
            require(all(of.layout == torch.strided for of in tensors), "a tensor is sparse")
            require(all(tensor.numel() for tensor in tensors), "a tensor is empty")
            call = operator.describe(*args, **kwargs)
            return router.route(operator, call if out is None else _into(out, call), device)
        except Declined as reason:
            return router.decline(operator, str(reason))
        except Exception:
            # PyTorch will say what is wrong, in its own words.
            return router.decline(operator, "its arguments are not valid")


def _into(out: Tensor, call: Call) -> Call:
    """The call, if it can write straight into the tensor that the program gave."""
    ((shape, _, dtype),) = call.outputs.values()
    fits = out.shape == shape and out.dtype == dtype and out.is_contiguous()
    require(fits, "its out= would have to be resized or rearranged")
    require(call.start is None, "its out= may be what it adds to")
    return call

"""Sends each call along the route that was found for its signature.

Every served call passes through here, so it takes as few of Python's steps as it can.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, is_grad_enabled
from torch.autograd import forward_ad

from . import internals
from .calls import Call, Declined, require
from .internals import (
    any_requires_grad,
    count_dispatch_modes,
    has_autocast,
    has_deterministic_algorithms,
    has_deterministic_cudnn,
    has_function_modes,
    has_transforms,
    is_tracing,
)
from .operators import Operator, Route, Router, Theirs

_PLAIN = frozenset((Tensor, torch.nn.Parameter))
_LITERALS = frozenset((type(None), bool, int, float, str, tuple, torch.Size, torch.dtype))
# A cache of keys that grows brings a new signature with every token.
_MOST_ROUTES = 4096


def is_observed(args: Sequence[Any]) -> bool:
    """Whether autograd, a transform or a mode must see a call's parts, which we would skip."""
    return bool(
        (is_grad_enabled() and any_requires_grad(*args))
        or count_dispatch_modes()
        or has_transforms()
        or forward_ad._current_level >= 0
    )


class Dispatcher:
    """One operator's routes."""

    def __init__(self, operator: Operator, router: Router) -> None:
        self._operator, self._router, self._settings = operator, router, operator.settings
        self._has_parts = not operator.is_leaf
        self._routes: dict[Hashable, Route] = {}
        self._observed = self._pass_on("gradients, autocast or a tracer need PyTorch's own steps")
        self._unusual = self._pass_on("an argument is nested, sparse or of a subclass")

    def call(
        self, args: Sequence[Any], theirs: Theirs, kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        # These would see our reading of the shapes.
        if is_tracing() or has_function_modes():
            return self._call_watched(args, theirs, kwargs)
        # Under autocast, each of a call's parts has a type of its own.
        if self._has_parts and (is_observed(args) or has_autocast()):
            return self._observed(args, None, theirs)
        is_deterministic = has_deterministic_algorithms() or has_deterministic_cudnn()
        signature: list[Hashable] = [self._settings(), is_deterministic]
        values, out = args, None
        if kwargs:
            signature += kwargs
            values, out = (*args, *kwargs.values()), kwargs.get("out")
        try:
            for x in values:
                if (kind := type(x)) in _PLAIN:
                    signature += x.shape, x.stride(), x.dtype, x.device
                elif kind in _LITERALS:
                    signature.append(x)
                elif kind is list:
                    signature.append(tuple(x))
                else:
                    raise TypeError
            route = self._routes.get(key := tuple(signature))
        except (RuntimeError, TypeError):
            # A nested tensor has no shape, a sparse one no strides, and a symbolic size no hash.
            route = self._unusual
        if route is None:
            if len(self._routes) >= _MOST_ROUTES:
                self._routes.clear()
            route = self._routes[key] = self._find_route(args, dict(kwargs or {}))
        return route(args, out, theirs)

    def _call_watched(
        self, args: Sequence[Any], theirs: Theirs, kwargs: Mapping[str, Any] | None
    ) -> Any:
        # A default device is a mode too, but one that need not see these calls.
        kinds = {type(mode).__name__ for mode in internals.function_modes()}
        has_subclass = any(isinstance(x, Tensor) and type(x) not in _PLAIN for x in args)
        if is_tracing() or has_subclass or kinds != {"DeviceContext"}:
            return theirs()
        with internals.without_function_modes():
            return self.call(args, theirs, kwargs)

    def _pass_on(self, reason: str) -> Route:
        """A hook further down may serve the call after all, and otherwise counts it."""
        if self._operator.original:
            return lambda _args, _out, theirs: theirs()
        return self._router.decline(self._operator, reason)

    def _find_route(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Route:
        operator, router = self._operator, self._router
        out = kwargs.pop("out", None)
        tensors = [value for value in (*args, out) if isinstance(value, Tensor)]
        try:
            device = tensors[0].device
            if device.type != router.device_type:
                return router.decline(operator, f"it is on {device}")
            require(all(tensor.device == device for tensor in tensors), "its devices differ")
            require(all(of.layout == torch.strided for of in tensors), "a tensor is sparse")
            require(all(tensor.numel() for tensor in tensors), "a tensor is empty")
            call = operator.describe(*args, **kwargs)
            return router.route(operator, call if out is None else _into(out, call), device)
        except Declined as reason:
            return self._pass_on(str(reason))
        except Exception:
            # PyTorch will say what is wrong, in its own words.
            return self._pass_on("its arguments are not valid")


internals.never_compile(Dispatcher.call)


def _into(out: Tensor, call: Call) -> Call:
    """The call, if it can write straight into the tensor that the program gave."""
    ((shape, _, dtype),) = call.outputs.values()
    fits = out.shape == shape and out.dtype == dtype and out.is_contiguous()
    require(fits, "its out= would have to be resized or rearranged")
    require(call.start is None, "its out= may be what it adds to")
    return call

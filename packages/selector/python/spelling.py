"""What a module's `forward` computes, as text, so that it is known by that and not by its name."""

import copy
from collections.abc import Iterator

import torch
from torch import fx, nn

_BOOKKEEPING = frozenset(vars(nn.Module()))
_LITERALS = (int, float, str, tuple)


def is_watched(module: nn.Module) -> bool:
    """Whether calling a module does more than its class's `forward`."""
    return bool(module._forward_hooks or module._forward_pre_hooks or "forward" in module.__dict__)


class _Tracer(fx.Tracer):
    def is_leaf_module(self, module: nn.Module, _name: str) -> bool:
        """Activations come in many classes, so they are looked into."""
        has_state = bool(module._modules or module._parameters or module._buffers)
        return has_state or isinstance(module, nn.Dropout) or is_watched(module)


def _text(value: object, inputs: list[fx.Node]) -> str:
    if not isinstance(value, fx.Node):
        return str(value).removeprefix("torch.")
    if value.op == "placeholder":
        return f"x{inputs.index(value)}"
    name = getattr(value.target, "__name__", value.target)
    if value.op == "get_attr":
        return f"self.{name}"
    named = [f"{key}={_text(given, inputs)}" for key, given in value.kwargs.items()]
    operands = ",".join([_text(given, inputs) for given in value.args] + named)
    return f"self.{name}({operands})" if value.op == "call_module" else f"{name}({operands})"


def likeness(module: nn.Module) -> tuple[object, ...]:
    """Live modules that share it are spelt alike, so a model's equal layers need one tracing."""

    def settings(part: nn.Module) -> Iterator[object]:
        for name, value in vars(part).items():
            if name not in _BOOKKEEPING:
                yield name, repr(value) if isinstance(value, _LITERALS) else id(value)
        yield from ((name, value is None) for name, value in part._parameters.items())
        yield from ((name, value is None) for name, value in part._buffers.items())

    parts = module.named_modules(remove_duplicate=False)
    return tuple((name, type(part), is_watched(part), *settings(part)) for name, part in parts)


def spelling(module: nn.Module) -> str:
    """Such as `self.down(mul(silu(self.gate(x0)),self.up(x0)))`; else nothing."""
    text = _traced(module, is_training=False)
    return text if text and text == _traced(module, is_training=True) else ""


def _traced(module: nn.Module, *, is_training: bool) -> str:
    try:
        # A copy takes whatever `forward` stores in itself.
        twin = copy.copy(module)
        twin.training = is_training
        with torch.no_grad():
            *nodes, result = _Tracer().trace(twin).nodes
    except Exception:
        return ""
    # A step whose result is not used must work in place, which the text would not show.
    if not all(node.users for node in nodes):
        return ""
    return _text(result.args[0], [node for node in nodes if node.op == "placeholder"])

"""Changes to other code's classes and tables, which can all be undone."""

import functools
from collections.abc import Callable, MutableMapping
from contextlib import ExitStack
from types import FunctionType
from typing import Any

import torch
from torch import Tensor, nn

# Takes the module, its original `forward`, and its inputs.
Forward = Callable[..., Tensor]


class Patches(ExitStack):
    def set_entry(self, table: MutableMapping[str, Any], name: str, value: object) -> None:
        original, table[name] = table[name], value

        def restore() -> None:
            # transformers' tables lay an entry over a shared one, which then shows again.
            table.pop(name, None)
            if table.get(name) is not original:
                table[name] = original

        self.callback(restore)

    def set_forward(
        self,
        kind: type[nn.Module],
        find: Callable[[Any], Forward | None],
        wrap: Callable[[Forward], Forward] = lambda original: original,
    ) -> None:
        """`find` gives a module's own `forward`, if it has one. That gets the original, wrapped.

        The modules themselves are untouched, so a copy, a replica or a pickle is an ordinary one.
        """
        original, is_compiling, plain = kind.forward, torch.compiler.is_dynamo_compiling, Tensor
        theirs = wrap(original)

        def forward(module: nn.Module, *args: Any, **kwargs: Any) -> Any:
            # A compiler makes its own fusions.
            if not is_compiling() and args and not kwargs and type(args[0]) is plain:
                if ours := find(module):
                    return ours(module, theirs, *args)
            return original(module, *args, **kwargs)

        if "forward" in vars(kind):
            self.callback(setattr, kind, "forward", original)
        else:
            self.callback(delattr, kind, "forward")
        # TorchScript reads the original's source, and looks its names up in this one's globals.
        names = getattr(original, "__globals__", {})
        # Dynamo keeps its results by code object, and allows each only a few.
        code = forward.__code__.replace()
        rehomed = FunctionType(code, names, closure=forward.__closure__)
        kind.forward = functools.wraps(original)(rehomed)

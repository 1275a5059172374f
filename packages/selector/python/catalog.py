"""What an export holds, and its kernels on one card."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from .compiler import Compiler
from .driver import Context
from .plan import Plan

Problem = Mapping[str, Any]


class Recipe(NamedTuple):
    """How to build and launch one of the selector's kernels."""

    source: int
    steps: Callable[[Plan, Problem], None]
    deterministic: bool


class Operation(NamedTuple):
    operands: Sequence[str]
    # Gives the selector's kernel, with its name, parameters and whether it is a vendor's.
    select: Callable[[Problem], Any]
    # By the kernel's position in the catalog.
    recipes: Mapping[int, Recipe]


class Catalog(NamedTuple):
    capability: int
    architecture: str
    kernels: Sequence[Any]
    operations: Mapping[str, Operation]
    source: Callable[[int], str]


class Card:
    """Compiles a catalog's kernels for one context, each when it is first needed."""

    def __init__(self, catalog: Catalog, context: Context, nvrtc: str | None = None) -> None:
        self.catalog, self.context, self._nvrtc = catalog, context, nvrtc
        self.suits = context.capability == catalog.capability
        self._modules: dict[int, ctypes.c_void_p] = {}
        self._errors: dict[int, str] = {}

    @functools.cached_property
    def compiler(self) -> Compiler:
        return Compiler(self.catalog.architecture, self.context.driver_version, self._nvrtc)

    def module(self, source: int) -> ctypes.c_void_p:
        """A source that has failed is not tried again."""
        if source not in self._modules and source not in self._errors:
            try:
                cubin = self.compiler.compile(self.catalog.source(source))
                self._modules[source] = self.context.load(cubin)
            except Exception as error:
                self._errors[source] = str(error)
        if source in self._errors:
            raise RuntimeError(self._errors[source])
        return self._modules[source]

    def warm_up(self) -> list[BaseException]:
        """Builds every module, and gives the failures. NVRTC runs without Python's lock."""
        operations = self.catalog.operations.values()
        sources = {recipe.source for each in operations for recipe in each.recipes.values()}
        with ThreadPoolExecutor() as pool:
            builds = [pool.submit(self.module, source) for source in sources]
        return [error for build in builds if (error := build.exception())]

    def plan(self, operation: Operation, recipe: Recipe, problem: Problem) -> Plan:
        """It knows the memory that it needs, and can run once it is bound to its module."""
        plan = Plan(self.context, len(operation.operands))
        recipe.steps(plan, problem)
        return plan

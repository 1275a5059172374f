"""Seeded graphs of views, formulas and kernels in any order, over two symbolic sizes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from cases import Case
from graphs import case

RUNS = [{"n": 3, "m": 4}, {"n": 1, "m": 6}, {"n": 2, "m": 2}]
MOST_ELEMENTS = 600


@dataclass(frozen=True)
class Tensor:
    name: str
    # One for each run, whose elements do not matter.
    samples: Sequence[np.ndarray]

    @property
    def rank(self) -> int:
        return self.samples[0].ndim

    def fixed(self, axis: int) -> int:
        """An extent that is the same in every run, or else 0."""
        extents = {sample.shape[axis] for sample in self.samples}
        return extents.pop() if len(extents) == 1 else 0


class Graph:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.lines: list[str] = []
        self.inputs = ["float[n,m,6] x", "float[4,n,2] y"]
        self.tensors = [
            Tensor("x", [np.empty((run["n"], run["m"], 6)) for run in RUNS]),
            Tensor("y", [np.empty((4, run["n"], 2)) for run in RUNS]),
        ]

    def node(self, text: str) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def ints(self, *values: int) -> str:
        return self.node(f"Constant<value_ints={list(values)}>()")

    def weight(self, *shape: int) -> str:
        name = f"W{len(self.inputs)}"
        self.inputs.append(f"float{list(shape)} {name}")
        return name

    def reshaped(self, x: Tensor, start: int, end: int, middle: str) -> str:
        """The text of a Reshape that replaces some axes."""
        before, after = (
            self.node(f"Shape<end={start}>({x.name})"),
            self.node(f"Shape<start={end}>({x.name})"),
        )
        return f"Reshape({x.name}, {self.node(f'Concat<axis=0>({before}, {middle}, {after})')})"

    def step(self, x: Tensor) -> tuple[str, Callable[[np.ndarray], np.ndarray]]:
        """A node's text, and what it does to a shape."""
        random, name = self.random, x.name
        axis = random.randrange(x.rank)
        extent, last = x.fixed(axis), x.fixed(-1)
        match random.randrange(16):
            case 0 | 1:
                order = random.sample(range(x.rank), x.rank)
                return f"Transpose<perm={order}>({name})", lambda a: a.transpose(order)
            case 2 | 3 if axis + 1 < x.rank:
                text = self.reshaped(x, axis, axis + 2, self.ints(-1))
                return text, lambda a: a.reshape(*a.shape[:axis], -1, *a.shape[axis + 2 :])
            case 4 if x.rank < 5 and all(each.shape[axis] % 2 == 0 for each in x.samples):
                parts = random.choice([(2, -1), (-1, 2)])
                text = self.reshaped(x, axis, axis + 1, self.ints(*parts))
                return text, lambda a: a.reshape(*a.shape[:axis], *parts, *a.shape[axis + 1 :])
            case 5:
                cut = random.choice([(1, 99, 1), (0, 2, 1), (-1, -99, -1), (0, 99, 2), (-2, 99, 1)])
                lists = ", ".join(self.ints(each) for each in (cut[0], cut[1], axis, cut[2]))
                return f"Slice({name}, {lists})", lambda a: a[
                    (slice(None),) * axis + (slice(*cut),)
                ]
            case 6:
                repeats = [1 + (each == axis) * random.randint(1, 2) for each in range(x.rank)]
                return f"Tile({name}, {self.ints(*repeats)})", lambda a: np.tile(a, repeats)
            case 7:
                text = f"Concat<axis={axis}>({name}, {self.node(f'Neg({name})')})"
                return text, lambda a: np.concatenate([a, a], axis)
            case 8:
                mean = self.node(f"ReduceMean({name}, {self.ints(axis, random.randrange(x.rank))})")
                return f"Sub({name}, {mean})", lambda a: a
            case 9:
                return random.choice(
                    [f"Softmax<axis={axis}>({name})", f"Tanh({name})"]
                ), lambda a: a
            case 10:
                return f"Gather<axis={axis}>({name}, {self.ints(-1, 0, 0)})", lambda a: a.take(
                    [0] * 3, axis
                )
            case 11 if last:
                return f"MatMul({name}, {self.weight(last, 4)})", lambda a: a @ np.zeros((last, 4))
            case 12 if x.rank > 1:
                order = [*range(x.rank - 2), x.rank - 1, x.rank - 2]
                other = self.node(f"Transpose<perm={order}>({self.node(f'Sin({name})')})")
                return f"MatMul({name}, {other})", lambda a: a @ a.transpose(order)
            case 13:
                pads = [(1, 2) if each == axis else (0, 0) for each in range(x.rank)]
                amounts = self.ints(*(side[end] for end in (0, 1) for side in pads))
                return f'Pad<mode="edge">({name}, {amounts})', lambda a: np.pad(a, pads)
            case 14 if extent:
                return (
                    f"Mul({self.weight(extent, *[1] * (x.rank - axis - 1))}, {name})",
                    lambda a: a,
                )
        sizes = [each.size for each in x.samples]
        other = random.choice(
            [t.name for t in self.tensors if [a.size for a in t.samples] == sizes]
        )
        shape = self.node(f"Shape({name})")
        return f"Add({name}, {self.node(f'Reshape({other}, {shape})')})", lambda a: a

    def grow(self) -> None:
        x = self.random.choice(self.tensors[-3:])
        text, change = self.step(x)
        samples = [np.zeros(change(np.zeros(each.shape)).shape) for each in x.samples]
        if all(0 < each.size <= MOST_ELEMENTS for each in samples):
            self.tensors.append(Tensor(self.node(text), samples))


def random_cases(count: int) -> Iterator[Case]:
    for seed in range(count):
        graph = Graph(seed)
        for _ in range(24):
            graph.grow()
        outputs = ", ".join(f"float[] {each.name}" for each in graph.tensors[-2:])
        yield case(
            f"random {seed}",
            f"({', '.join(graph.inputs)}) => ({outputs}) {{ {' '.join(graph.lines)} }}",
            RUNS,
        )

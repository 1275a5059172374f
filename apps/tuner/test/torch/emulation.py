"""Stands in for a GPU. It computes a launch from nothing but its problem's fields and addresses."""

import ctypes
import re
from types import SimpleNamespace

import torch
import torch.nn.functional as F

TYPES = {
    "f32": torch.float32,
    "tf32": torch.float32,
    "bf16": torch.bfloat16,
    "f8": torch.float8_e4m3fn,
    "i64": torch.int64,
    "u8": torch.uint8,
}


def view(address, kind, shape, strides=None):
    strides = strides or torch.empty(shape, device="meta").stride()
    length = 1 + sum((extent - 1) * step for extent, step in zip(shape, strides, strict=True))
    memory = (ctypes.c_char * (length * TYPES[kind].itemsize)).from_address(address)
    return torch.frombuffer(memory, dtype=TYPES[kind]).as_strided(shape, strides)


def packed_weights(p, at):
    """Finds each weight and its scale where the reference of quantised products says they lie."""
    assert p.weightLayout == "packed"
    row, depth = torch.arange(p.m)[:, None], torch.arange(p.k)
    rows, tile = -(-p.m // 64) * 64, row // 64 * (p.k // 128) + depth // 128
    run = 8 * tile + row % 64 // 16 * 2 + depth % 128 // 64
    lane = row % 16 // 2 * 4 + depth % 8 // 2
    byte = 512 * run + 16 * lane + depth % 64 // 16 * 4 + depth % 2 * 2 + depth % 16 // 8
    levels = view(at["a"], "u8", (rows * p.k // 2,))[byte] >> row % 2 * 4 & 15
    blocks = p.k // p.blockSize
    entry = 64 * (row // 64 * blocks + depth // p.blockSize) + row % 64
    return (levels.double() - 8) * view(at["scales"], p.type, (rows * blocks,))[entry]


def gemm(p, at):
    def matrix(name, rows, columns, kind, transpose="N"):
        leading, stride = getattr(p, f"ld{name}"), getattr(p, f"stride{name.upper()}")
        steps = (1, leading) if transpose == "N" else (leading, 1)
        return view(at[name], kind, (p.batch, rows, columns), (stride, *steps))

    if p.typeA == "q4":
        a = packed_weights(p, at)
    else:
        a = matrix("a", p.m, p.k, p.typeA, p.transA).double()
    c = matrix("c", p.m, p.n, p.typeC)
    sums = p.alpha * a @ matrix("b", p.k, p.n, p.type, p.transB).double()
    if p.scales != "none":
        rows, columns = (p.m, p.n) if p.scales == "row" else (1, 1)
        sums *= view(at["scaleA"], "f32", (rows, 1)) * view(at["scaleB"], "f32", (columns,))
    if p.beta:
        sums += p.beta * c
    if p.bias:
        sums += view(at["bias"], p.typeC, (p.m, 1))
    c.copy_(sums if p.activation == "none" else getattr(F, p.activation)(sums))


def attention(p, at):
    def heads(name, count, tokens, size, kind=p.type, axes=("Batch", "Head", "Token")):
        strides = [getattr(p, f"{name}{axis}Stride") for axis in axes]
        address = at[name] + getattr(p, f"{name}Offset") * TYPES[kind].itemsize
        return view(address, kind, (p.batch, count, tokens, size), (*strides, 1))

    k, v = (
        heads(name, p.kvHeads, p.keys, size).double().repeat_interleave(p.heads // p.kvHeads, 1)
        for name, size in (("k", p.headSize), ("v", p.valueSize))
    )
    scores = heads("q", p.heads, p.queries, p.headSize).double() @ k.mT
    scores *= p.scale or p.headSize**-0.5
    if p.causal:
        scores += torch.full(scores.shape[2:], -torch.inf).triu(p.keys - p.queries + 1)
    if p.mask != "none":
        mask = heads("mask", p.heads, p.queries, p.keys, p.maskType, ("Batch", "Head", "Query"))
        scores += mask if p.mask == "additive" else mask.log()
    heads("o", p.heads, p.queries, p.valueSize).copy_(scores.softmax(3) @ v)


def conv(p, at):
    def images(name, layout, outer, channels, *pixels):
        if layout == "nchw":
            return view(at[name], p.type, (outer, channels, *pixels))
        return view(at[name], p.type, (outer, *pixels, channels)).permute(0, 3, 1, 2)

    x = images("input", p.layout, p.batch, p.channels, p.height, p.width)
    shape = (p.filters, p.channels // p.groups, p.kernel, p.kernelWidth)
    result = F.conv2d(
        F.pad(x, (p.padLeft, p.padRight, p.pad, p.padBottom)).double(),
        images("weights", p.weightLayout, *shape).double(),
        view(at["bias"], p.type, (p.filters,)).double() if p.bias else None,
        (p.stride, p.strideWidth),
        dilation=(p.dilation, p.dilationWidth),
        groups=p.groups,
    )
    images("output", p.outputLayout, *result.shape).copy_(result)


def norm(p, at):
    x = view(at["input"], p.type, (p.rows, p.n)).double()
    if p.residual:
        x += view(at["residual"], p.type, x.shape)
    if p.kind == "layer":
        x -= x.mean(1, keepdim=True)
    x /= (x.square().mean(1, keepdim=True) + p.epsilon).sqrt()
    x *= view(at["scale"], p.type, (p.n,)) if p.scale else 1
    x += view(at["bias"], p.type, (p.n,)) if p.bias else 0
    view(at["output"], p.type, x.shape).copy_(x)


def softmax(p, at):
    weights = view(at["input"], p.type, (p.rows, p.n)).double().softmax(1)
    view(at["output"], p.type, weights.shape).copy_(weights.log() if p.log else weights)


def topk(p, at):
    lines = view(at["input"], p.type, (p.rows, p.n, p.inner))
    values, indices = (part[:, : p.k] for part in lines.sort(dim=1, descending=p.largest))
    view(at["values"], p.type, values.shape).copy_(values)
    view(at["indices"], "i64", values.shape).copy_(indices)


def elementwise(p, at):
    axes = range(p.rank)
    positions = torch.meshgrid([torch.arange(getattr(p, f"n{i}")) for i in axes], indexing="ij")

    def places(name):
        steps = (positions[axis] * getattr(p, f"{name}{axis}") for axis in axes)
        return getattr(p, f"{name}Offset") + sum(steps)

    def memory(name):
        return view(at[name], getattr(p, f"{name}Type"), (int(places(name).max()) + 1,))

    terms = {name: getattr(torch, name) for name in ("add", "sub", "mul", "rsqrt", "relu")}
    terms |= {"silu": F.silu, "geluTanh": lambda x: F.gelu(x, approximate="tanh")}
    for name in re.findall(r"(?<=[(;])[a-l](?=[;)])", p.formula):
        is_index = getattr(p, f"{name}Type") == "index"
        terms[name] = (places(name) if is_index else memory(name)[places(name)]).double()
    memory("y")[places("y")] = eval(p.formula.replace(";", ","), terms).to(TYPES[p.yType])


def install(tuned):
    """Every plan then computes its result, after its launches have gone to the recording driver."""
    card_class, unhooked = tuned.catalog.Card, tuned.operators.unhooked
    plan_of = card_class.plan

    def plan(card, operation, recipe, problem):
        made = plan_of(card, operation, recipe, problem)
        launch = made.run
        (op,) = (op for op, each in card.catalog.operations.items() if each is operation)

        def run(addresses, stream):
            launch(addresses, stream)
            at = dict(zip(operation.operands, addresses, strict=False))
            with torch.autocast("cpu", enabled=False):
                unhooked(lambda: globals()[op](SimpleNamespace(**problem), at))

        made.run = run
        return made

    card_class.plan = plan

"""Graphs that are fused, and near misses that must not be."""

from collections.abc import Iterator

from cases import Case
from graphs import case

SIZES = [{"b": 2, "s": 5, "t": 7}, {"b": 1, "s": 1, "t": 3}]
SCORES = {
    "plain": "scores = Mul(product, half)",
    "negated": "scores = Mul(product, minus)",
    "scaled after its mask": "masked = Add(bias, product) scores = Div(masked, half)",
    "capped": "a = Mul(product, half) c = Tanh(a) d = Mul(c, three) scores = Add(d, bias)",
    "capped after its mask": "a = Add(product, bias) c = Tanh(a) scores = Mul(c, three)",
    "hidden": "a = Add(product, bias) scores = Where(seen, a, lowest)",
    "only dimmed": "scores = Where(seen, minus, product)",
}
GATES = {
    "gelu": "a = Div(x, root) e = Erf(a) g = Add(e, one) h = Mul(x, half) y = Mul(h, g)",
    "nearly gelu": "a = Mul(x, half) e = Erf(a) g = Add(e, one) h = Mul(x, half) y = Mul(h, g)",
    "silu": "g = Sigmoid(x) y = Mul(g, x)",
    "nearly silu": "a = Mul(x, root) g = Sigmoid(a) y = Mul(g, x)",
    "hard swish": "g = HardSigmoid<alpha=0.16666667>(x) y = Mul(x, g)",
    "nearly hard swish": "g = HardSigmoid(x) y = Mul(x, g)",
}

PAIRS = {
    "two products": "g = MatMul(x, G) p = MatMul(x, U) u = Add(p, B)",
    "halves": "p = MatMul(x, W) w = Add(p, C) u, g = Split<axis=-1>(w)",
    "turns": "w = MatMul(x, W) g = Slice(w, nil, end, last, two) u = Slice(w, one, end, last, two)",
    "two inputs": "g = MatMul(x, G) n = Neg(x) u = MatMul(n, U)",
}
PAIR_GATES = {
    "gelu": "Gelu",
    "tanh gelu": 'Gelu<approximate="tanh">',
    "quick gelu that is silu": "com.microsoft.QuickGelu<alpha=1.0>",
}


def pattern_cases() -> Iterator[Case]:
    for name, scores in SCORES.items():
        yield case(
            f"attention {name}",
            f"""(float[b,4,s,8] q, float[b,2,1,t,8] k, float[b,2,1,t,8] v, float[b,1,1,t] bias,
              bool[s,t] seen) => (float[b,4,s,8] y)
              <float half = {{0.5}}, float minus = {{-1}}, float three = {{3}}, float lowest =
              {{-3.4028234e38}},
               int64[3] twice = {{2, 1, 1}}, int64[4] heads = {{0, 4, -1, 8}}> {{
              k2 = Expand(k, twice) keys = Reshape(k2, heads) v2 = Expand(v, twice)
              values = Reshape(v2, heads)
              columns = Transpose<perm=[0,1,3,2]>(keys) product = MatMul(q, columns) {scores}
              weights = Softmax(scores) y = MatMul(weights, values) }}""",
            SIZES,
        )
    for name, gate in GATES.items():
        yield case(
            name,
            f"""(float[b,s,4] u, float[4,8] W, float[8] B) => (float[b,s,8] y)
              <float root = {{1.4142135}}, float one = {{1}}, float half = {{0.5}}> {{
              p = MatMul(u, W) x = Add(B, p) {gate} }}""",
            SIZES,
        )
    for name, pair in PAIRS.items():
        yield case(
            f"gated pair of {name}",
            f"""(float[b,s,4] x, float[4,7] G, float[4,7] U, float[7] B, float[4,14] W, float[14] C)
              => (float[b,s,7] y) <int64[1] nil = {{0}}, int64[1] one = {{1}},
               int64[1] two = {{2}}, int64[1] end = {{14}}, int64[1] last = {{-1}}> {{
              {pair} s = Sigmoid(g) a = Mul(g, s) y = Mul(u, a) }}""",
            SIZES,
            opset=13,
        )
    for name, gate in PAIR_GATES.items():
        yield case(
            f"pair gated by {name}",
            f"""(float[b,s,4] x, float[6,4] G, float[6,4] U, float[6] B) => (float[n,6] y)
              <int64[2] rows = {{-1, 4}}> {{
              r = Reshape(x, rows) g = Gemm<transB=1>(r, G, B) u = Gemm<transB=1>(r, U)
              a = {gate}(g) y = Mul(a, u) }}""",
            SIZES,
        )
    for bits in (4, 8):
        product = f"com.microsoft.MatMulNBits<K=96, N=6, bits={bits}, block_size=32>"
        weights, zeros = f"uint8[6,3,{4 * bits}]", f"uint8[6,{2 if bits == 4 else 3}]"
        yield case(
            f"gated pair of {bits} bits",
            f"""(float[b,s,96] x, {weights} G, {weights} U, float[6,3] S, float[6,3] T,
              {zeros} Z, {zeros} Y, float[6] B) => (float[b,s,6] y) <float small = {{0.001}}> {{
              r = Mul(x, small) g = {product}(r, G, S, Z) u = {product}(r, U, T, Y, "", B)
              s = Sigmoid(g) a = Mul(g, s) y = Mul(a, u) }}""",
            SIZES,
        )
    for centre, spread in [(1, 1), (2, 2), (1, 2)]:
        yield case(
            f"norm along {centre} and {spread}",
            f"""(float[b,4,6] u, float[b,4,6] r, float[6] G, float[4,1] B)
              => (float[b,4,6] y, float[b,4,6] x) <float two = {{2}}, float small = {{0.01}}> {{
              x = Add(u, r) m = ReduceMean<axes=[{centre}]>(x) d = Sub(x, m) p = Pow(d, two)
              v = ReduceMean<axes=[{spread}]>(p)
              e = Add(v, small) root = Sqrt(e) n = Div(d, root) g = Mul(n, G) y = Add(g, B) }}""",
            SIZES,
            opset=13,
        )
    yield case(
        "projections",
        """(float[b,s,4] x, float[4,3] Q, float[4,5] K, float[4,2] V, float[5] B, float[4,3] live)
          => (float[b,s,3] q, float[b,s,5] k, float[b,s,2] v, float[b,s,3] w, float[b,s,5] p) {
          q = MatMul(x, Q) p = MatMul(x, K) k = Add(p, B) r = MatMul(x, V) v = Relu(r)
          w = MatMul(x, live) }""",
        SIZES,
    )
    for name, pads in {
        "around": "0, 0, 0, 2, 0, 0, 1, 1",
        "cropping": "0, 0, -1, 0, 0, 0, 1, 0",
    }.items():
        yield case(
            f"padding {name}",
            f"""(float[b,2,4,t] x, float[3,2,3,3] W) => (float[] y) <int64[8] pads = {{{pads}}}> {{
              p = Pad(x, pads) y = Conv<strides=[2,1], pads=[1,0,0,0]>(p, W) }}""",
            SIZES,
        )
    chain = " ".join(
        f"y{n + 1} = {'Mul' if n % 2 else 'Add'}(y{n}, {f'x{n % 9}' if n % 5 else f'y{n}'})"
        for n in range(18)
    )
    inputs = ", ".join(f"float[{'s,1' if n % 2 else 's,t'}] x{n}" for n in range(9))
    yield case("a long chain", f"(float[t] y0, {inputs}) => (float[s,t] y18) {{ {chain} }}", SIZES)

"""onnxruntime's own operators, which onnx's node tests lack."""

from collections.abc import Iterator

import numpy as np
from cases import Case
from graphs import case, random

BATCHES = [{"b": 2, "s": 5}, {"b": 1, "s": 3}]
STEPS = [{"s": 5, "p": 0, "t": 5}, {"s": 1, "p": 5, "t": 6}, {"s": 3, "p": 6, "t": 9}]


def simple() -> Iterator[Case]:
    yield case(
        "activations",
        """(float[b,s,8] x, float[8] B)
          => (float[b,s,8] g, float[b,s,8] h, float[b,s,8] i, float[b,s,8] j) {
          g = com.microsoft.Gelu(x) h = com.microsoft.BiasGelu(x, B)
          i = com.microsoft.FastGelu(x, B) j = com.microsoft.QuickGelu<alpha=1.3>(x) }""",
        BATCHES,
    )
    yield case(
        "skip norms",
        """(float[b,s,8] x, float[b,s,8] r, float[8] G, float[8] B, float[8] C)
          => (float[b,s,8] y, float[b,s,8] total, float[b,s,8] z, float[b,s,8] w) {
          y, "", "", total = com.microsoft.SkipLayerNormalization<epsilon=0.001>(x, r, G, B, C)
          z = com.microsoft.SkipSimplifiedLayerNormalization<epsilon=0.001>(x, r, G, C)
          w = SimplifiedLayerNormalization<axis=-1, epsilon=0.001>(x, G) }""",
        BATCHES,
    )
    yield case(
        "embeddings",
        """(int32[2,3] ids, int32[2,3] kinds, int32[2,3] mask, float[4,8] W, float[6,8] P,
          float[4,8] S,
          float[8] G, float[8] B)
          => (float[2,3,8] y, int32[2] n, float[2,3,8] total, float[2,3,8] z, int32[2] m) {
          y, n, total = com.microsoft.EmbedLayerNormalization(ids, kinds, W, P, S, G, B, mask)
          z, m = com.microsoft.EmbedLayerNormalization(ids, "", W, P, "", G, B, "", kinds) }""",
        [{"mask": [[1, 1, 0], [1, 0, 0]]}],
    )
    yield case(
        "fused products",
        """(float[3,2,4] a, float[2,5,4] b, float[4,3] c) => (float[2,3,5] y, float[2,5,3] z) {
          y = com.microsoft.FusedMatMul<alpha=0.5, transBatchA=1, transB=1>(a, b)
          z = com.microsoft.FusedMatMul(b, c) }""",
    )
    for interleaved in (0, 1):
        yield case(
            f"rotary {interleaved}",
            f"""(float[2,3,16] x, float[2,2,3,8] h, int64[2,3] ids, int64[1] first, float[9,4] C,
              float[9,4] S,
              float[9,2] D, float[9,2] T) => (float[2,3,16] y, float[2,2,3,8] z, float[2,3,16] w) {{
              y = com.microsoft.RotaryEmbedding<interleaved={interleaved}>(x, ids, C, S)
              z = com.microsoft.RotaryEmbedding<interleaved={interleaved}>(h, first, C, S)
              w = com.microsoft.RotaryEmbedding<interleaved={interleaved}, num_heads=2,
              rotary_embedding_dim=4>(x, ids, D, T) }}""",
        )


def quantised() -> Iterator[Case]:
    for bits, depth, zeros in [
        (4, 96, "uint8[6,2]"),
        (4, 40, ""),
        (4, 64, "float[6,2]"),
        (8, 64, "uint8[6,2]"),
        (8, 64, ""),
        (2, 64, ""),
    ]:
        blocks = -(-depth // 32)
        weights = f"uint8[6,{blocks},{4 * bits}]"
        settings = f"<K={depth}, N=6, bits={bits}, block_size=32>"
        zero = "Z" if zeros else '""'
        yield case(
            f"products of {bits} bits {depth} {zeros[:5]}",
            f"""(float[b,s,{depth}] x, {weights} W, {weights} V, float[6,{blocks}] S, float[6] B
              {zeros and f", {zeros} Z"})
              => (float[b,s,6] y, float[b,s,6] z) <float small = {{0.001}}> {{
              a = Mul(x, small)
              y = com.microsoft.MatMulNBits{settings}(a, W, S, {zero}, "", B)
              z = com.microsoft.MatMulNBits{settings}(a, V, S, {zero}) }}""",
            BATCHES,
        )
    for bits, zeros in [(4, ""), (4, "uint8[5,2]"), (8, ""), (8, "uint8[5,3]")]:
        yield case(
            f"gather of {bits} bits {zeros[:5]}",
            f"""(int64[b,s] ids, uint8[5,{6 * bits}] W, float[5,3] S {zeros and f", {zeros} Z"})
              => (float[b,s,48] y) {{
              y = com.microsoft.GatherBlockQuantized<bits={bits}, block_size=16>(W, ids, S
              {zeros and ", Z"}) }}""",
            BATCHES,
        )


def attentions() -> Iterator[Case]:
    masks = {
        "[2]": [4, 2],
        "[4]": [4, 3, 0, 1],
        "[2,4]": [[1, 1, 0, 1], [0, 1, 1, 1]],
        "[2,4,4]": [[[1, 0, 1, 1]] * 4] * 2,
    }
    for number, (shape, mask) in enumerate(masks.items()):
        yield case(
            f"projecting attention {number}",
            f"""(float[2,4,4] x, int32{shape} mask, float[1,2,4,4] bias, float[4,24] W, float[24]
              B) => (float[2,4,8] y) {{
              y = com.microsoft.Attention<num_heads=2>(x, W, B, mask, "", bias) }}""",
            [{"mask": mask}],
        )
    yield case(
        "projecting attention with a past",
        """(float[1,s,4] x, float[2,1,2,p,4] past, float[4,24] W, float[24] B)
          => (float[1,s,8] y, float[2,1,2,t,4] present) {
          y, present = com.microsoft.Attention<num_heads=2, unidirectional=1>(x, W, B, "", past)
          }""",
        STEPS,
    )
    caches = "float[2,2,p,16] past_k, float[2,2,p,16] past_v"
    presents = "float[2,2,t,16] present_k, float[2,2,t,16] present_v"
    yield case(
        "multiple heads with a past",
        f"""(float[2,s,32] q, float[2,s,32] k, float[2,s,32] v, float[96] B, {caches})
          => (float[2,s,32] y, {presents}) {{
          y, present_k, present_v = com.microsoft.MultiHeadAttention<num_heads=2,
          unidirectional=1>(q, k, v, B, "", "", past_k, past_v) }}""",
        STEPS,
    )
    yield case(
        "multiple heads across",
        """(float[2,3,8] q, float[2,2,5,4] k, float[2,2,5,4] v, float[2,5,8] j, float[2,5,12] u,
          int32[2,5] mask,
          float[2,1,3,5] bias, float[24] B) => (float[2,3,8] y, float[2,3,12] z) {
          y = com.microsoft.MultiHeadAttention<num_heads=2, scale=0.3>(q, k, v, B)
          z = com.microsoft.MultiHeadAttention<num_heads=2>(q, j, u, "", mask, bias) }""",
        [{"mask": [[1, 1, 0, 1, 0], [0, 1, 1, 1, 1]]}],
    )
    for number, settings in enumerate(
        ["do_rotary=1", "do_rotary=1, rotary_interleaved=1", "local_window_size=3, softcap=2.0"]
    ):
        text = f"""(float[b,s,64] q, float[b,s,32] k, float[b,s,32] v, float[b,2,p,16] past_k,
          float[b,2,p,16] past_v,
          int32[b] last, float[1,t] tokens, float[16,8] C, float[16,8] S)
          => (float[b,s,64] y, float[b,2,u,16] present_k, float[b,2,u,16] present_v) {{
          length = Size(tokens) total = Cast<to=6>(length)
          y, present_k, present_v = com.microsoft.GroupQueryAttention<num_heads=4, kv_num_heads=2,
          {settings}>(
            q, k, v, past_k, past_v, last, total {", C, S" if "rotary" in settings else ""}) }}"""
        yield case(
            f"grouped heads {number}",
            text,
            [step | {"b": 1, "last": [step["t"] - 1]} for step in STEPS],
        )
    # One buffer serves every step, and the sequences differ in length.
    filled = np.arange(12)[:, None] < np.reshape([6, 3], (2, 1, 1, 1))
    keys, values = random.standard_normal((2, 2, 2, 12, 16)) * filled
    fixed = {"b": 2, "s": 1, "t": 7, "last": [6, 3], "past_k": keys, "past_v": values}
    yield case("grouped heads in a fixed cache", text, [fixed])


def contributed_cases() -> Iterator[Case]:
    yield from simple()
    yield from quantised()
    yield from attentions()

"""Standard operators over symbolic sizes, in the forms that the node tests leave out."""

from collections.abc import Iterator

from cases import Case
from graphs import case

IMAGES = [{"b": 2, "h": 7, "w": 9}, {"b": 1, "h": 12, "w": 6}]


def windows() -> Iterator[Case]:
    image = "float[b,4,h,w] x"
    yield case(
        "convolutions",
        f"""({image}, float[6,2,3,2] W, float[6] B, float[4,3,3,3] T, float[4,1,3,3] D)
          => (float[b,6,i,j] y, float[b,6,k,l] z, float[b,4,h,w] u) {{
          y = Conv<group=2, auto_pad="SAME_LOWER", strides=[2,3]>(x, W, B)
          z = ConvTranspose<group=2, strides=[2,3], pads=[1,0,0,2], output_padding=[1,2],
          dilations=[1,2]>(x, T, B)
          c = Conv<group=4, pads=[2,2,2,2], dilations=[2,2]>(x, D) r = Add(c, x) u = Relu(r) }}""",
        IMAGES,
    )
    yield case(
        "convolutions in one and three dimensions",
        """(float[2,4,n] x, float[1,2,4,n,3] v, float[3,4,3] W, float[4,1,2,2,2] U)
          => (float[2,3,i] y, float[1,4,j,k,l] z) {
          y = Conv<pads=[2,0], strides=[2]>(x, W)
          z = Conv<group=2, pads=[1,0,1,0,1,0], strides=[1,2,1]>(v, U) }""",
        [{"n": 5}, {"n": 8}],
    )
    yield case(
        "convolutions in half precision",
        """(float16[b,16,h,w] x, float16[b,3,h,w] v, float16[24,16,3,3] W, float16[24] B,
          float16[8,3,5,5] U) => (float16[b,24,h,w] y, float16[b,8,i,j] z) {
          c = Conv<pads=[1,1,1,1]>(x, W, B) y = Relu(c)
          z = Conv<pads=[2,2,2,2], strides=[2,2]>(v, U) }""",
        IMAGES,
    )
    yield case(
        "batch normalisation",
        f"""({image}, float[5,4,1,1] W, float[4,5,2,2] T, float[5] G, float[5] B, float[5] M,
          float[5] R)
          => (float[b,5,h,w] y, float[b,5,i,j] z, float[b,5,h,w] u)
          <float low = {{-1}}, float high = {{2}}> {{
          v = Exp(R) c = Conv(x, W, M) n = BatchNormalization(c, G, B, M, v) y = Clip(n, low, high)
          t = ConvTranspose(x, T) z = BatchNormalization(t, G, B, M, v)
          u = InstanceNormalization(y, G, B) }}""",
        IMAGES,
    )
    yield case(
        "pools",
        f"""({image}) => (float[b,4,i,j] y, int64[b,4,i,j] at, float[b,4,k,l] z, float[b,4,h,w] u)
          {{
          y, at = MaxPool<kernel_shape=[3,2], strides=[2,2], ceil_mode=1, storage_order=1>(x)
          z = AveragePool<kernel_shape=[3,3], strides=[2,2], auto_pad="SAME_UPPER">(x)
          u = LRN<size=3, alpha=0.5>(x) }}""",
        IMAGES,
    )
    for mode in ["nearest", "linear", "cubic"]:
        for rule in ["half_pixel", "asymmetric", "align_corners", "pytorch_half_pixel"]:
            resize = f'Resize<mode="{mode}", coordinate_transformation_mode="{rule}">'
            yield case(
                f"resize {mode} {rule}",
                f"""({image}) => (float[b,4,i,j] y, float[b,4,k,l] z)
                  <float[4] scales = {{1, 1, 1.5, 3}}, int64[2] size = {{10, 21}}> {{
                  y = {resize}(x, "", scales)
                  outer = Shape<end=2>(x)
                  sizes = Concat<axis=0>(outer, size) z = {resize}(x, "", "", sizes) }}""",
                IMAGES,
            )
    yield case(
        "early resize",
        f"""({image}) => (float[b,4,i,j] y, float[b,4,k,l] z, float[b,4,k,l] u)
          <float[4] up = {{1, 1, 2, 3}}, float[4] down = {{1, 1, 0.6, 0.7}}> {{
          y = Resize(x, up) z = Resize(x, down) u = Resize<mode="linear">(x, down) }}""",
        IMAGES,
        opset=10,
    )


def contractions() -> Iterator[Case]:
    for number, (equation, *shapes) in enumerate(
        [
            ("bhqd,bhkd->bqhk", "2,3,n,4", "2,3,5,4"),
            ("...ii->...i", "2,3,3"),
            ("ij,jk,kl->li", "2,n", "n,4", "4,5"),
            ("i,j", "n", "4"),
            ("ijk,kj->", "2,n,4", "4,n"),
            ("...ab,...bc", "1,2,n", "4,n,3"),
            ("ij->j", "n,3"),
        ]
    ):
        inputs = ", ".join(f"float[{shape}] x{index}" for index, shape in enumerate(shapes))
        names = ", ".join(f"x{index}" for index in range(len(shapes)))
        text = f'({inputs}) => (float[] y) {{ y = Einsum<equation="{equation}">({names}) }}'
        yield case(f"einsum {number}", text, [{"n": 3}, {"n": 1}])
    yield case(
        "integer products",
        """(int32[2,n,3] a, int32[3,4] b, uint8[n,8] u, int8[8,4] W, uint8 z)
          => (int32[2,n,4] y, int32[n,4] q) {
          y = MatMul(a, b) q = MatMulInteger(u, W, z) }""",
        [{"n": 3, "W": [[row - column for column in range(4)] for row in range(8)]}],
    )
    yield case(
        "empty products",
        "(float[m,k] a, float[k,3] b) => (float[m,3] y) { y = MatMul(a, b) }",
        [{"m": 0, "k": 2}, {"m": 2, "k": 0}, {"m": 2, "k": 1}],
    )


def recurrences() -> Iterator[Case]:
    inputs = "float[4,2,3] x, int32[2] n, float[2,2,5] h"
    lengths = [{"n": [4, 2]}]
    yield case(
        "lstm",
        f"""({inputs}, float[2,20,3] W, float[2,20,5] R, float[2,40] B, float[2,15] P)
          => (float[4,2,2,5] y, float[2,2,5] last, float[2,2,5] cell) {{
          y, last, cell = LSTM<hidden_size=5, direction="bidirectional", clip=2.0>(x, W, R, B, n,
          h, h, P) }}""",
        lengths,
    )
    for late in (0, 1):
        yield case(
            f"gru {late}",
            f"""({inputs}, float[2,15,3] W, float[2,15,5] R, float[2,30] B)
              => (float[4,2,2,5] y, float[2,2,5] last) {{
              y, last = GRU<hidden_size=5, direction="bidirectional",
              linear_before_reset={late}>(x, W, R, B, n, h) }}""",
            lengths,
        )


def control_flow() -> Iterator[Case]:
    yield case(
        "branches on an input and on data",
        """(float[n,3] x, bool flag, float[3,3] W) => (float[n,3] y, float[] z) <float zero = {0}> {
          y = If(flag) <then_branch = a ()
          => (float[n,3] p) { p = MatMul(x, W) }, else_branch = b ()
          => (float[n,3] p) { p = Neg(x) }>
          total = ReduceSum<keepdims=0>(y) positive = Greater(total, zero)
          z = If(positive) <then_branch = a ()
          => (float[] p) { p = Transpose(y) }, else_branch = b ()
          => (float[] p) { p = MatMul(y, W) }> }""",
        [{"n": n, "flag": n % 2 == 0} for n in range(1, 7)],
    )
    yield case(
        "a loop whose state grows",
        """(float[1,3] x, int64 most, float[3] step, float[3,3] W)
          => (float[n,3] y, float[m] sums) <bool go = {1}, int64 three = {3}> {
          all, sums = Loop(most, go, x) <body = turn (int64 i, bool on, float[k,3] rows)
          => (bool more, float[l,3] longer, float total) {
            moved = MatMul(rows, W) next = Add(moved, step) longer = Concat<axis=0>(rows, next)
            more = Less(i, three) total = ReduceMax<keepdims=0>(next) }>
          y = Tanh(all) }""",
        [{"most": 2}, {"most": 9}, {"most": 0}],
    )
    yield case(
        "sizes from data",
        """(float[n] x) => (float[k] y, int64[m] z)
          <float zero = {0}, int64 start = {0}, int64 one = {1}, int64[1] axis = {0}> {
          kept = Greater(x, zero) where = NonZero(kept) at = Squeeze(where, axis)
          picked = Gather(x, at) y = Softmax(picked)
          ones = Cast<to=7>(kept) count = ReduceSum<keepdims=0>(ones)
          z = Range(start, count, one) }""",
        [{"n": 9}, {"x": [-1.0, -2.0]}, {"n": 20}],
    )
    yield case(
        "a function",
        """(float[n] x) => (float[n] y)
          { a = local.Leak<slope=0.5>(x) y = local.Leak<slope=0.25>(a) }
          <domain: "local", opset_import: ["": 21]> Leak<slope>(x)
          => (y) { t = LeakyRelu<alpha: float = @slope>(x) y = Neg(t) }""",
        [{"n": 5}],
    )


def shapes() -> Iterator[Case]:
    yield case(
        "symbols that turn out to be 1",
        """(float[a,b] x, float[c,d] y) => (float[e,f] z, int64[2] size, float[] squeezed) {
          z = Add(x, y) size = Shape(z) squeezed = Squeeze(x) }""",
        [
            dict(zip("abcd", sizes, strict=True))
            for sizes in [(2, 3, 2, 3), (1, 3, 2, 1), (2, 1, 1, 0)]
        ],
    )
    yield case(
        "one symbol for two sizes",
        "(float[n,2] x, float[n,2] y) => (float[m,2] z) { z = Concat<axis=0>(x, y) }",
        [{"n": 2}, {"x": (1, 2), "y": (3, 2)}],
    )
    yield case(
        "views that strides cannot follow",
        """(float[2,n,6] x) => (float[] y, float[] z, float[] u)
          <int64[2] pairs = {-1, 4}, int64[2] starts = {-1, 1}, int64[2] ends = {-99, 99},
          int64[2] axes = {0, 1}, int64[2] steps = {-2, 2},
           int64[8] many = {2, 2, 2, 2, 2, 2, 2, -1}, int64[3] twice = {8, 2, 2}> {
          t = Transpose<perm=[2,0,1]>(x) r = Reshape(t, pairs)
          s = Slice(r, starts, ends, axes, steps) y = Exp(s)
          tiled = Tile(x, twice) m = Reshape(tiled, many) z = Transpose(m)
          c = Concat<axis=2>(x, x) u = Softmax<axis=0>(c) }""",
        [{"n": 2}, {"n": 6}],
    )
    yield case(
        "assignment to a slice",
        """(float[n,5] x, float[n,2] new) => (float[n,5] y)
          <int64 zero = {0}, int64 one = {1}, int64 three = {3}, int64[2] column = {1, 2},
          int64[1] last = {2}> {
          size = Shape(new) n = Gather(size, zero) count = Range(zero, n, one)
          rows = Unsqueeze(count, column)
          columns = Range(one, three, one) across = Expand(columns, size)
          b = Unsqueeze(across, last)
          full = Shape(b) a = Expand(rows, full) at = Concat<axis=-1>(a, b)
          y = ScatterND(x, at, new) }""",
        [{"n": 3}, {"n": 1}],
    )


def unusual_cases() -> Iterator[Case]:
    for cases in (windows, contractions, recurrences, control_flow, shapes):
        yield from cases()

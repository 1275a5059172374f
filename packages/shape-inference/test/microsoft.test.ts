// Shapes as onnxruntime's schemas state them, and the work that each operator does.
import { expect, test } from "vitest";
import { apply, float, integer, integers, shapeOf, truth } from "./graphs.js";

const of =
  (dtype) =>
  (...shape) => ({ dtype, shape });
const [bytes, signed, indices] = [of("UINT8"), of("INT8"), of("INT32")];
const scale = float();
const packed = { K: 64, N: 32, block_size: 32 };
const heads = { num_heads: 4 };
const [x, none] = [float(2, 5, 64), null];

const describe = (work) =>
  work.kind === "product"
    ? `${work.batch ?? 1}×${work.rows}×${work.columns}×${work.depth}`
    : `${work.batch}×fft ${work.length}`;

test.each([
  [
    "GemmFloat8",
    [of("FLOAT8E4M3FN")(8, 64), of("FLOAT8E4M3FN")(32, 64)],
    { transB: 1 },
    [8, 32],
    "1×8×32×64",
  ],
  ["MatMulInteger16", [of("INT16")(8, 64), of("INT16")(64, 32)], {}, [8, 32], "1×8×32×64"],
  [
    "QOrderedMatMul",
    [signed(2, 5, 64), scale, signed(64, 32)],
    { order_B: 0 },
    [2, 5, 32],
    "1×10×32×64",
  ],
  ["MatMulFpQ4", [x, bytes(999), integers(64, 32)], {}, [2, 5, 32], "1×10×32×64"],
  ["MatMulNBitsMlp", [x], packed, [2, 5, 32], "1×10×32×64 1×10×32×64"],
  [
    "MatMulNBitsQkv",
    [x],
    { ...packed, Nq: 64, Nkv: 16 },
    [2, 5, 64],
    "1×10×64×64 1×10×16×64 1×10×16×64",
  ],
  ["CDist", [float(8, 64), float(32, 64)], {}, [8, 32], "1×8×32×64"],
  [
    "MoE",
    [x, float(10, 4), float(4, 256, 64), none, float(4, 64, 128)],
    { k: 2 },
    [2, 5, 64],
    "1×5×256×64 1×5×64×128",
  ],
  [
    "MoE",
    [x, float(10, 4), float(4, 64, 128), none, float(4, 128, 64)],
    { k: 2 },
    [2, 5, 64],
    "1×5×128×64 1×5×64×128",
  ],
  [
    "QMoE",
    [x, float(10, 4), bytes(4, 128, 32), scale, none, bytes(4, 64, 64)],
    { k: 2, block_size: 32 },
    [2, 5, 64],
    "1×5×128×64 1×5×64×128",
  ],
  [
    "PackedAttention",
    [float(9, 64), float(64, 192), float(192), indices(2, 5)],
    heads,
    [9, 64],
    "1×9×192×64 8×5×5×16 8×5×16×5",
  ],
  [
    "PackedMultiHeadAttention",
    [float(9, 4, 3, 16), none, none, none, indices(2, 5)],
    heads,
    [9, 64],
    "8×5×5×16 8×5×16×5",
  ],
  [
    "PagedAttention",
    [
      float(2, 128),
      none,
      none,
      float(9, 16, 2, 16),
      float(9, 16, 2, 16),
      indices(3),
      indices(2),
      indices(2, 3),
    ],
    { ...heads, kv_num_heads: 2 },
    [2, 64],
    "4×2×48×16 4×2×16×48",
  ],
  [
    "SparseAttention",
    [
      x,
      float(2, 5, 32),
      float(2, 5, 32),
      float(2, 2, 99, 16),
      float(2, 2, 99, 16),
      none,
      none,
      integer(7),
    ],
    { ...heads, kv_num_heads: 2 },
    [2, 5, 64],
    "4×10×7×16 4×10×16×7",
  ],
  [
    "DecoderMaskedMultiHeadAttention",
    [
      float(2, 1, 64),
      float(2, 1, 64),
      float(2, 1, 64),
      none,
      none,
      float(2, 4, 99, 16),
      float(2, 4, 99, 16),
      integer(6),
    ],
    heads,
    [2, 1, 64],
    "8×1×7×16 8×1×16×7",
  ],
  [
    "DecoderMaskedMultiHeadAttention",
    [float(2, 1, 64), float(2, 4, 30, 16), float(2, 4, 30, 16)],
    heads,
    [2, 1, 64],
    "8×1×30×16 8×1×16×30",
  ],
  [
    "DecoderMaskedSelfAttention",
    [float(2, 1, 64), float(64, 192), float(192), none, float(2, 2, 4, 99, 16), none, integer(6)],
    { ...heads, past_present_share_buffer: 1 },
    [2, 1, 64],
    "1×2×192×64 8×1×7×16 8×1×16×7",
  ],
  [
    "DecoderAttention",
    [
      float(5, 2, 64),
      float(9, 2, 64),
      float(64, 64),
      float(64, 128),
      float(192),
      none,
      none,
      none,
      truth(true),
      truth(false),
      truth(true),
    ],
    heads,
    [5, 2, 64],
    "1×10×64×64 1×18×128×64 8×5×9×16 8×5×16×9",
  ],
  [
    "LongformerAttention",
    [float(1, 32, 64), float(64, 192)],
    { ...heads, window: 4 },
    [1, 32, 64],
    "1×32×192×64 4×32×9×16 4×32×16×9",
  ],
  [
    "QLinearConv",
    [bytes(1, 8, 8, 3), scale, bytes(), bytes(6, 3, 3, 3), scale, bytes(), scale, bytes()],
    { channels_last: 1 },
    [1, 6, 6, 6],
    "1×36×6×27",
  ],
  ["NhwcFusedConv", [float(1, 8, 8, 2), float(5, 3, 3, 2)], {}, [1, 6, 6, 5], "1×36×5×18"],
  [
    "ConvTransposeWithDynamicPads",
    [float(1, 2, 4, 4), float(2, 5, 3, 3), integers(1, 0, 1, 1)],
    {},
    [1, 5, 4, 5],
    "1×16×45×2",
  ],
  ["Rfft", [float(3, 8, 100)], { signal_ndim: 2 }, [3, 8, 51, 2], "153×fft 8 24×fft 100"],
  ["Irfft", [float(3, 51, 2)], { signal_ndim: 1 }, [3, 100], "3×fft 100"],
])("%s %#", (operator, inputs, attributes, shape, work) => {
  const inference = apply(`com.microsoft.${operator}`, inputs, attributes);
  expect(inference.warnings).toEqual([]);
  expect(shapeOf(inference, "y0")).toEqual(shape);
  expect(inference.nodes[0].work().map(describe).join(" ")).toBe(work);
});

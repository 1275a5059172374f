// Shapes as onnxruntime's schemas state them, and the work that each operator does.
import { expect, test } from "vitest";
import { apply, float, graph, integer, integers, shapeOf, truth } from "./graphs.js";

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
  ["CausalConvWithState", [float(2, 6, 5), float(6, 1, 4)], {}, [2, 6, 5], "6×10×1×4"],
  ["CausalConvWithState", [x, float(64, 1, 4)], { channels_last: 1 }, [2, 5, 64], "64×10×1×4"],
  [
    "VarlenCausalConvWithState",
    [float(9, 6), float(6, 1, 4), indices(3), none, float(2, 6, 3)],
    {},
    [9, 6],
    "6×9×1×4",
  ],
  [
    "WordConvEmbedding",
    [indices(3, 7), float(6, 1, 2, 4), float(6), float(9, 4)],
    {},
    [3, 6],
    "1×18×6×8",
  ],
  [
    "LinearAttention",
    [x, float(2, 5, 32), float(2, 5, 16)],
    { q_num_heads: 4, kv_num_heads: 2 },
    [2, 5, 32],
    "4×1×8×16 4×16×8×1 4×2×8×16",
  ],
  [
    "LinearAttention",
    [x, x, x],
    { q_num_heads: 2, kv_num_heads: 4, update_rule: "linear" },
    [2, 5, 64],
    "8×32×16×1 8×1×16×32",
  ],
  [
    "GatedDeltaNet",
    [float(6, 2, 8), float(6, 2, 8), float(6, 4, 16), indices(3)],
    { update_rule: "linear" },
    [6, 4, 16],
    "8×8×16×1 8×1×16×8",
  ],
  [
    "Mamba2Verify",
    [float(3, 514), float(4, 384, 3), float(4, 2, 128, 64), float(384, 4)],
    {},
    [3, 128],
    "384×3×1×4 2×128×64×1 2×1×64×128",
  ],
  [
    "AttnLSTM",
    [
      float(5, 2, 3),
      float(1, 16, 10),
      float(1, 16, 4),
      ...Array(5).fill(none),
      float(1, 4, 6),
      float(1, 8, 6),
      float(1, 6),
      float(2, 9, 8),
      none,
      float(1, 12, 7),
    ],
    { hidden_size: 4 },
    [5, 1, 2, 4],
    "1×18×6×8 1×2×16×10 1×2×16×4 1×2×6×4 2×1×8×9 1×2×7×12",
  ],
  [
    "DynamicSparseAttention",
    [float(2, 5, 128), none, none, float(2, 2, 99, 16), none, none, none, indices(10, 7)],
    { ...heads, kv_num_heads: 2, attention_mode: "local_plus_selected", local_window_size: 4 },
    [2, 5, 64],
    "20×2×11×16 20×2×16×11",
  ],
  [
    "SparsePagedAttention",
    [
      float(2, 128),
      none,
      none,
      float(9, 16, 2, 16),
      none,
      none,
      none,
      indices(2, 3),
      none,
      indices(2, 7),
    ],
    { ...heads, kv_num_heads: 2 },
    [2, 64],
    "4×2×7×16 4×2×16×7",
  ],
  [
    "MoEPacked",
    [x, float(10, 4), bytes(4, 96, 36), none, bytes(4, 64, 54)],
    { k: 2 },
    [2, 5, 64],
    "1×20×96×64 1×20×64×96",
  ],
  ["RouterGateUpProj", [x, float(64, 40)], { router_size: 8 }, [2, 5, 8], "1×10×40×64"],
  ["MoEGroupRouter", [float(10, 64), float(8), float(8, 64)], {}, [10, 8], "1×10×8×64"],
  [
    "HyperConnectionLowRankMix",
    [x, float(64), float(64, 8), float(8, 64), float(64, 4)],
    { num_branches: 4 },
    [2, 5, 16],
    "1×10×8×64 1×10×64×8 1×10×4×64",
  ],
  [
    "GatedRelativePositionBias",
    [x, float(64), float(1, 4, 5, 5), float(16, 8)],
    heads,
    [2, 4, 5, 5],
    "1×40×8×16",
  ],
  [
    "SparseAttentionIndexer",
    [x, float(2, 5, 16), float(16), none, none, none, none, float(2, 27, 16)],
    { policy_mode: "qsa", compress_ratio: 4, token_budget: 8 },
    [2, 5, 11],
    "2×20×8×16",
  ],
  [
    "PackedSparseAttentionIndexer",
    [float(6, 64), float(6, 32), float(16), ...Array(9).fill(none), float(2, 50, 16)],
    { policy_mode: "csa", compress_ratio: 4, index_topk: 8 },
    [6, 8],
    "2×12×50×16",
  ],
  ["Rfft", [float(3, 8, 100)], { signal_ndim: 2 }, [3, 8, 51, 2], "153×fft 8 24×fft 100"],
  ["Irfft", [float(3, 51, 2)], { signal_ndim: 1 }, [3, 100], "3×fft 100"],
])("%s %#", (operator, inputs, attributes, shape, work) => {
  const inference = apply(`com.microsoft.${operator}`, inputs, attributes);
  expect(inference.warnings).toEqual([]);
  expect(shapeOf(inference, "y0")).toEqual(shape);
  expect(inference.nodes[0].work().map(describe).join(" ")).toBe(work);
});

test.each([
  ["CausalConvWithState", [float(2, 6, 5), float(6, 1, 4)], { dilation: 2 }, [2, 6, 6]],
  ["CausalConvWithState", [x, float(64, 1, 4)], { channels_last: 1 }, [2, 3, 64]],
  [
    "LinearAttention",
    [x, x, x],
    { q_num_heads: 4, kv_num_heads: 4, state_window: 3 },
    [3, 2, 4, 16, 16],
  ],
])("%s makes a state where none came in %#", (operator, inputs, attributes, state) => {
  const inference = apply(`com.microsoft.${operator}`, inputs, attributes, { outputs: 2 });
  expect(shapeOf(inference, "y1")).toEqual(state);
});

const ids = indices("batch", "length");
const layer = (inputs, ...nodes) => ({
  graph: graph(
    { input_ids: ids, ...inputs },
    [
      {
        operator: "Constant",
        inputs: [],
        outputs: ["w"],
        attributes: { value: { tensor: float(32, 32) } },
      },
      "hidden = Gather w input_ids",
      "logits = MatMul hidden w",
      ...nodes,
    ],
    ["logits"],
  ),
});
const productsOf = ({ nodes }) =>
  nodes.flatMap((node) => node.work().map((work) => `${node.runs} of ${describe(work)}`));

test("a search runs its decoder on the prompt, and then for each further token of each beam", () => {
  const decoder = layer({
    position_ids: ids,
    attention_mask: ids,
    past_0: float(2, "batch", 4, "past", 8),
  });
  const inputs = [indices(2, 5), integers(20), none, integers(3), integers(2)];
  const beams = apply("com.microsoft.BeamSearch", inputs, { decoder }, { outputs: 3 });
  expect(shapeOf(beams, "y0")).toEqual([2, 2, 20]);
  expect(productsOf(beams)).toEqual(["1 of 1×30×32×32", "14 of 1×6×32×32"]);
  const greedy = apply("com.microsoft.GreedySearch", inputs.slice(0, 2), { decoder });
  expect(shapeOf(greedy, "y0")).toEqual([2, 20]);
  expect(productsOf(greedy)).toEqual(["1 of 1×10×32×32", "14 of 1×2×32×32"]);
});

test("a search's decoder attends to what its encoder made", () => {
  const encoder = layer({}, "present_value_cross_0 = Identity logits");
  const decoder = layer(
    { past_value_cross_0: float("batch", "source", 32) },
    "mixed = MatMul past_value_cross_0 w",
  );
  const inputs = [indices(2, 5), integers(20), none, integers(3), integers(1)];
  expect(
    productsOf(apply("com.microsoft.BeamSearch", inputs, { encoder, decoder, model_type: 1 })),
  ).toEqual(["1 of 1×10×32×32", "18 of 1×6×32×32", "18 of 1×30×32×32"]);
});

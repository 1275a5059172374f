import { ShapeError } from "@kernelpick/shape-inference";
import { describe, expect, test } from "vitest";
import { apply, float, floats, infer, integer, integers, node, shapeOf } from "./graphs.js";

const end = 2 ** 63;
const unknown = expect.stringMatching(/^unknown_\d+$/);
const runtimeIntegers = (...shape) => ({ dtype: "INT64", shape });
const real = (value) => ({ ...floats(value), shape: [] });
const bytes = (...shape) => ({ dtype: "UINT8", shape });
const nBits = { K: 64, N: 32, bits: 4, block_size: 32 };

test.each([
  ["Concat", [float(5), float("N")], { axis: 0 }, ["N + 5"]],
  ["Reshape", [float(0, 3), integers(3, 0)], { allowzero: 1 }, [3, 0]],
  ["Reshape", [float("b", "s", 768), integers(0, 0, -1, 64)], {}, ["b", "s", 12, 64]],
  ["Reshape", [float(0, 4, 4), integers(0, -1)], {}, [0, 16]],
  ["Reshape", [float(6), runtimeIntegers(2)], {}, [unknown, unknown]],
  ["Add", [float(1, "n"), float(0, 1)], {}, [0, "n"]],
  ["Add", [float("a"), float("b")], {}, ["broadcast(a, b)"]],
  ["Slice", [float("n"), integers(1), integers(end)], {}, ["n - min(n, 1)"]],
  ["Slice", [float("n"), integers(-1), integers(-end), null, integers(-1)], {}, ["n"]],
  ["Squeeze", [float(1, "n")], {}, undefined],
  ["Resize", [float(10, "w"), null, floats(0.7, 0.5)], {}, [7, "floor(w / 2)"]],
  ["Range", [real(0.1), real(1.1), real(0.1)], {}, [11]],
  ["MaxPool", [float(1, 1, 2)], { kernel_shape: [1], strides: [2], ceil_mode: 1 }, [1, 1, 1]],
  ["ConvTranspose", [float(1, 2, "n"), float(2, 3, 4)], { strides: [2] }, [1, 3, "2 * n + 2"]],
  ["Conv", [{ dtype: "FLOAT" }, float(8, 3, 1)], {}, [unknown, 8, unknown]],
  ["Einsum", [float("b", 1, 2, 3), float(5, 3, 4)], { equation: "...ij,...jk" }, ["b", 5, 2, 4]],
  ["STFT", [float(1, 1000, 1), integer(10), null, integer(100)], {}, [1, 91, 51, 2]],
  ["DFT", [float(3, 5, 2)], { onesided: 1, inverse: 1 }, [3, 8, 1]],
  ["NonZero", [float(3, 4)], {}, [2, unknown]],
  ["NonZero", [integers(0, 7, 7)], {}, [1, 2]],
  ["com.microsoft.MatMulNBits", [float("b", "s", 64), bytes(32, 2, 16)], nBits, ["b", "s", 32]],
  ["com.microsoft.FusedMatMul", [float(2, 3, 4), float(2, 5, 4)], { transB: 1 }, [2, 3, 5]],
  ["com.microsoft.FusedMatMul", [float(3, 2, 4), float(2, 4, 5)], { transBatchA: 1 }, [2, 3, 5]],
  [
    "com.microsoft.MultiHeadAttention",
    [float("b", "s", 4, 3, 8)],
    { num_heads: 4 },
    ["b", "s", 32],
  ],
  [
    "com.microsoft.GatherBlockQuantized",
    [bytes(9, 16), runtimeIntegers("s"), float(9, 1)],
    {},
    ["s", 32],
  ],
])("%s (%#)", (operator, inputs, attributes, shape) => {
  expect(shapeOf(apply(operator, inputs, attributes), "y0")).toEqual(shape);
});

test.each([
  [1, "Reshape", [float(2, 6)], { shape: [3, -1] }, [3, 4]],
  [1, "Concat", [float(2, 1), float(2, 3)], {}, [2, 4]],
  [1, "Pad", [float(2)], { paddings: [1, 2] }, [5]],
  [1, "Tile", [float(2, 3), integer(4), integer(1)], {}, [2, 12]],
  [1, "Upsample", [float(1, 1, 2, 2)], { height_scale: 2, width_scale: 3 }, [1, 1, 4, 6]],
  [6, "Add", [float(2, 3, 4), float(3)], { broadcast: 1, axis: 1 }, [2, 3, 4]],
  [7, "Max", [float(2, 3), float(2, 3)], {}, [2, 3]],
  [9, "Slice", [float(9)], { starts: [2], ends: [-1] }, [6]],
  [9, "TopK", [float(9, 8)], { k: 3, axis: 0 }, [3, 8]],
  [10, "Resize", [float(3), floats(2)], {}, [6]],
  [11, "Resize", [float(3), floats(), floats(), integers(5)], {}, [5]],
  [17, "DFT", [float(2, 8, 6, 1)], { onesided: 1 }, [2, 5, 6, 2]],
  [20, "DFT", [float(2, 8, 6, 1)], { onesided: 1 }, [2, 8, 4, 2]],
])("in opset %i, %s", (opset, operator, inputs, attributes, shape) => {
  expect(shapeOf(apply(operator, inputs, attributes, { opset }), "y0")).toEqual(shape);
});

test.each([
  ["MatMul", [float(2, 3), float(4, 5)], {}, "inner extents differ: 3 and 4"],
  ["MatMul", [float(2, "k")], {}, "input 1 is missing"],
  ["Add", [float(2, 3), float(4)], {}, "3 and 4 do not broadcast"],
  ["Reshape", [float(0, 3), integers(3, 0)], {}, "do not fit [3, 3]"],
  ["Reshape", [float(7), integers(2, -1)], {}, "do not fit"],
  ["Reshape", [float(0), integers(0, -1)], { allowzero: 1 }, "both 0 and -1"],
  ["Concat", [float(2, 3), float(2, 4)], { axis: 0 }, "axis 1 differ: 3 and 4"],
  ["Conv", [float(1, 4, 9), float(8, 3, 1)], {}, "channels differ: 4 and 3"],
  ["Conv", [float(1, 3, 2), float(8, 3, 3)], {}, "a window of 3 does not fit extent 2"],
  ["Pad", [float(2), integers(-2, -1)], {}, "impossible shape [-1]"],
  ["Transpose", [float(2, 3)], { perm: [0, 0] }, "repeat"],
  ["Gather", [integers(4, 5), integer(2)], {}, "index 2 is out of range"],
  ["Flatten", [float(2)], { axis: "first" }, "axis must be an integer"],
])("%s rejects what contradicts it (%#)", (operator, inputs, attributes, reason) => {
  expect(() => apply(operator, inputs, attributes)).toThrow(ShapeError);
  expect(() => apply(operator, inputs, attributes)).toThrow(reason);
});

test("a contradiction names the node, its operator and the shapes", () => {
  const product = { ...node("y = MatMul a b"), name: "head" };
  expect(() => infer({ a: float("n", 3), b: float(4, 5) }, [product])).toThrow(
    'node "head" (MatMul): the inner extents differ: 3 and 4; its inputs are [n, 3], [4, 5]',
  );
});

test("a cache grows to the total length, unless it is a longer buffer", () => {
  const present = (past, total) => {
    const cache = float(1, 2, past, 8);
    const inputs = [float(1, 1, 64), null, null, cache, cache, runtimeIntegers(1), integer(total)];
    const heads = { num_heads: 4, kv_num_heads: 2 };
    return shapeOf(apply("com.microsoft.GroupQueryAttention", inputs, heads, { outputs: 3 }), "y1");
  };
  expect(present(5, 6)).toEqual([1, 2, 6, 8]);
  expect(present(99, 6)).toEqual([1, 2, 99, 8]);
});

describe("TopKV2", () => {
  const data = { dtype: "FLOAT16", shape: [2, 9, 4], layout: "NHWC" };
  const topK = (inputs, outputs = 2) => apply("TopKV2", inputs, {}, { outputs });

  test("selects along the last axis, or a given one", () => {
    expect(shapeOf(topK([data, integer(3)]), "y0")).toEqual([2, 9, 3]);
    expect(shapeOf(topK([data, integers(0), integer(-2)]), "y1")).toEqual([2, 0, 4]);
    expect(shapeOf(topK([data, runtimeIntegers()]), "y1")).toEqual([2, 9, unknown]);
  });

  test("gives int32 indices, and both outputs the data's layout", () => {
    const { tensors } = topK([data, { ...integer(3), layout: "NCHW" }]);
    expect(tensors.get("y0")).toMatchObject({ dtype: "FLOAT16", layout: "NHWC" });
    expect(tensors.get("y1")).toMatchObject({ dtype: "INT32", layout: "NHWC" });
  });

  test.each([
    [[data, integer(5)], 2, "k is 5, but axis -1 has only 4"],
    [[data, integer(-1)], 2, "negative"],
    [[data, integers(1, 2)], 2, "exactly one element"],
    [[data, floats(1)], 2, "k must be an integer"],
    [[data, integer(1), integer(3)], 2, "axis 3 is out of range"],
    [[data, integer(1), integer(-4)], 2, "axis -4 is out of range"],
    [[float(), integer(1)], 2, "scalar"],
    [[data], 2, "input 1 is missing"],
    [[data, integer(1), integer(0), integer(0)], 2, "perhaps an axis"],
    [[data, integer(1)], 1, "exactly two outputs"],
  ])("refuses a bad request (%#)", (inputs, outputs, reason) => {
    expect(() => topK(inputs, outputs)).toThrow(reason);
  });
});

describe("costs", () => {
  const costs = (...parts) => {
    const [found] = apply(...parts).nodes;
    return [`${found.flops()}`, `${found.bytes()}`];
  };

  test("a multiply-add is two flops, and bytes are those of inputs and outputs", () => {
    expect(costs("MatMul", [float("n", 8), float(8, 4)])).toEqual(["64 * n", "48 * n + 128"]);
    expect(costs("Conv", [float(1, 4, 10), float(6, 2, 3)], { group: 2 })[0]).toBe("576");
    expect(costs("Relu", [{ dtype: "FLOAT16", shape: [10] }])).toEqual(["10", "40"]);
    expect(costs("Cast", [{ dtype: "INT4", shape: [5] }], { to: 3 })).toEqual(["0", "8"]);
  });

  test("a view is free, and a lookup reads only what it takes", () => {
    expect(costs("Reshape", [float(6), integers(2, 3)])).toEqual(["0", "0"]);
    expect(costs("Gather", [float(50_000, 8), runtimeIntegers(2)])).toEqual(["0", "128"]);
  });

  test("are unknown with the shapes", () => {
    expect(costs("Relu", [{ dtype: "FLOAT" }])).toEqual(["undefined", "undefined"]);
  });
});

// Small ONNX files, and what they compute. All values are small integers, so results are exact.
import {
  attribute,
  graphNode,
  initializer,
  input,
  int64Bytes,
  modelFile,
  storedIn,
} from "../../shape-inference/test/encode.js";

const [FLOAT, UINT8, INT64] = [1, 2, 7];
const output = (name: string) => [12, [[1, name]]];
const raw = ({ data }) => [9, Buffer.from(data.buffer)];

export const float = (dims: number[], values: Iterable<number>) => ({
  type: "float32",
  dims,
  data: Float32Array.from(values, (value) => value + 0),
});

export function counting(dims: number[], seed = 0) {
  const length = dims.reduce((count, extent) => count * extent, 1);
  return float(
    dims,
    Array.from({ length }, (_, at) => ((at * at + 3 * at + seed) % 7) - 2),
  );
}

export const weights = counting([8, 8], 1);

/** Relu(x · weights). */
export function layer({ dims, data }) {
  const values = Array.from(data, (_, at) => {
    const row = data.subarray(at - (at % 8), at - (at % 8) + 8);
    return Math.max(
      0,
      row.reduce((sum, value, k) => sum + value * weights.data[8 * k + (at % 8)], 0),
    );
  });
  return float(dims, values);
}

/** y = layer(layer(x)), or with `last` in place of the second Relu. */
export function layered({ file = "", offset = 0, last = "Relu" } = {}) {
  const data = file ? storedIn(file, offset) : [raw(weights)];
  return modelFile([
    graphNode("MatMul", ["x", "w"], ["a"]),
    graphNode("Relu", ["a"], ["b"]),
    graphNode("MatMul", ["b", "w"], ["c"]),
    graphNode(last, ["c"], ["y"]),
    initializer("w", FLOAT, [8, 8], ...data),
    input("x", FLOAT, ["rows", 8]),
    output("y"),
  ]);
}

const nibbles = Uint8Array.from({ length: 256 }, (_, at) => 37 * at * at + at);

/** y = x · weights, of 64 by 8, whose 4-bit numbers are seeded bytes and whose scales are 0.1. */
export const quantised = {
  bytes: modelFile(
    [
      graphNode(
        "MatMulNBits",
        ["x", "w", "scales"],
        ["y"],
        [7, "com.microsoft"],
        ...Object.entries({ K: 64, N: 8, block_size: 32 }).map((one) => attribute(...one)),
      ),
      initializer("w", UINT8, [8, 2, 16], [9, Buffer.from(nibbles)]),
      initializer("scales", FLOAT, [16], raw(float([16], Array(16).fill(0.1)))),
      input("x", FLOAT, [1, 64]),
      output("y"),
    ],
    [
      8,
      [
        [1, "com.microsoft"],
        [2, 1],
      ],
    ],
  ),
  y({ data }) {
    const weight = (at: number) => 0.1 * (((nibbles[at >> 1] >> (4 * (at % 2))) & 15) - 8);
    return Array.from({ length: 8 }, (_, row) =>
      data.reduce((sum, value, k) => sum + value * weight(64 * row + k), 0),
    );
  },
};

/** y holds the rows `ids` of a table that lies in a file. */
export const lookUp = (rows: number, width: number) =>
  modelFile([
    graphNode("Gather", ["table", "ids"], ["y"]),
    initializer("table", FLOAT, [rows, width], ...storedIn("table.bin")),
    input("ids", INT64, ["count"]),
    output("y"),
  ]);

/** Appends x to a cache of two heads, and sums the cache over its positions. */
export const decoder = {
  bytes: modelFile([
    graphNode("Concat", ["past", "x"], ["present"], attribute("axis", 2)),
    graphNode("ReduceSum", ["present", "axes"], ["y"]),
    initializer("axes", INT64, [1], [9, int64Bytes(2)]),
    input("past", FLOAT, [1, 2, "seen", 4]),
    input("x", FLOAT, [1, 2, "tokens", 4]),
    output("y"),
    output("present"),
  ]),
  present(past, x) {
    const values = [0, 1].flatMap((head) => [past, x].flatMap((part) => headOf(part, head)));
    return float([1, 2, past.dims[2] + x.dims[2], 4], values);
  },
  y(present) {
    const sums = Array(8).fill(0);
    for (const head of [0, 1]) {
      for (const [at, value] of headOf(present, head).entries()) sums[4 * head + (at % 4)] += value;
    }
    return float([1, 2, 1, 4], sums);
  },
};

const headOf = ({ data }, head: number) => [
  ...data.subarray((head * data.length) / 2, ((head + 1) * data.length) / 2),
];

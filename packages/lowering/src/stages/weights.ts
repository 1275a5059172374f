import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { StoredData } from "@kernelpick/shape-inference";
import { indices, product } from "../extents.js";
import { stored } from "../graph/formulas.js";
import type { Value } from "../graph/value.js";
import { inParts } from "../graph/views.js";

export interface Weight {
  readonly name: string;
  readonly key: string;
  readonly type: TensorType;
  readonly shape: readonly number[];
  readonly data: StoredData | undefined;
}

/** Parts are multiples of this many rows, which keeps them whole bytes and suits the kernels. */
const rowsInStep = 8;

const byteRange = (data: StoredData, offset: number, length: number): StoredData =>
  "bytes" in data
    ? { bytes: data.bytes.subarray(offset, offset + length) }
    : { file: data.file, offset: data.offset + offset, length };

function whole({ name, key, type, shape, data }: Weight): Value {
  return stored(
    { type, length: product(shape), source: { kind: "weight", name, data }, key },
    shape,
  );
}

/** A weight, in runs of rows if it has more than so many elements. */
export function weightValue(weight: Weight, mostElements: number): Value {
  const { key, type, shape, data } = weight;
  const [rows = 1, ...rest] = shape;
  const width = Number(product(rest));
  const mostRows = rowsInStep * Math.floor(mostElements / width / rowsInStep);
  if (rows * width <= mostElements || mostRows === 0) return whole(weight);
  const count = Math.ceil(rows / mostRows);
  const length = rowsInStep * Math.ceil(rows / count / rowsInStep);
  const bytesOf = (some: number): number => Math.ceil((some * width * tensorTypeBits[type]) / 8);
  const parts = indices(Math.ceil(rows / length)).map((part) => {
    const held = Math.min(length, rows - part * length);
    const range = data && byteRange(data, bytesOf(part * length), bytesOf(held));
    return whole({ ...weight, key: `${key} part ${part}`, shape: [held, ...rest], data: range });
  });
  return inParts(parts, 0);
}

/** A model's inputs, from files or from a seed. */
import type { DataType, Tensor, TensorDeclaration } from "@kernelpick/inference";
import { encodeAs, seededRandom } from "@kernelpick/kernels";
import { bindSymbols, type Model, symbolsOf } from "@kernelpick/shape-inference";
import { note } from "../output.js";
import { readBytes } from "../read-model.js";
import { within } from "../selector-files.js";
import { UsageError } from "../usage-error.js";
import { type NumpyArray, parseNpy } from "./npy.js";

type Dims = Readonly<Record<string, number | string>>;

const integerArrays = {
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};
const floatTypes = { float32: "f32", float16: "f16", bfloat16: "bf16" } as const;
const mostSeededElements = 2 ** 30;

/** Reads the files that `--input NAME=FILE` names. */
export async function readArrays(words: readonly string[]): Promise<Map<string, NumpyArray>> {
  const arrays = new Map<string, NumpyArray>();
  for (const word of words) {
    const [, name, path] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
    if (!name || !path) throw new UsageError(`--input takes NAME=FILE.npy, not ${word}`);
    if (arrays.has(name)) throw new UsageError(`--input ${name} is given twice`);
    const file = await readBytes(path);
    arrays.set(
      name,
      within(path, () => parseNpy(file)),
    );
  }
  return arrays;
}

export function makeFeeds(
  model: Model,
  inputs: readonly TensorDeclaration[],
  given: ReadonlyMap<string, NumpyArray>,
  dims: Dims,
): Record<string, Tensor> {
  const names = inputs.map(({ name }) => name);
  const stray = [...given.keys()].find((name) => !names.includes(name));
  if (stray) throw new UsageError(`the model has no input "${stray}"; it has ${names.join(", ")}`);
  const sizes = sizesOf(model, inputs, given, dims);
  const feeds = inputs.map(({ name, type, shape }, position) => {
    const extents = shape.map((extent) => Number(sizes.get(String(extent)) ?? extent));
    const array = given.get(name) ?? seeded(name, type, extents, position);
    return [name, { type, dims: array.dims, data: convert(name, type, array.values) }];
  });
  return Object.fromEntries(feeds);
}

/** A symbol is bound by `--dim`, else by an input's file, and else is 1. */
function sizesOf(
  model: Model,
  inputs: readonly TensorDeclaration[],
  given: ReadonlyMap<string, NumpyArray>,
  dims: Dims,
): Map<string, unknown> {
  const found = inputs.flatMap(({ name, shape }) =>
    shape.flatMap((extent, axis) => {
      const size = given.get(name)?.dims[axis];
      return typeof extent === "string" && size !== undefined ? [[extent, size]] : [];
    }),
  );
  const bound = { ...Object.fromEntries(found), ...dims };
  const open = [...bindSymbols(model, bound).values()].flatMap(symbolsOf);
  // A symbol that is named by a formula follows the others.
  const free = [...new Set(open)].filter((name) => /^\w+$/.test(name));
  if (free.length > 0) note(`Taking ${free.join(", ")} as 1; --dim gives other sizes`);
  const ones = (names: string[]): Dims => Object.fromEntries(names.map((name) => [name, 1]));
  const rest = [...bindSymbols(model, { ...ones(free), ...bound }).values()].flatMap(symbolsOf);
  return bindSymbols(model, { ...ones([...free, ...rest]), ...bound });
}

/** Integers are 0 or 1, which any table has rows for, and a mask hides nothing. */
function seeded(name: string, type: DataType, dims: number[], seed: number): NumpyArray {
  const length = dims.reduce((count, extent) => count * extent, 1);
  if (length > mostSeededElements) {
    throw new UsageError(`input "${name}" would have ${length} elements; the limit is 2^30`);
  }
  const random = seededRandom(seed);
  const integer = (): number => (/mask/i.test(name) ? 1 : Math.round(random()));
  const draw = type in floatTypes ? (): number => 2 * random() - 1 : integer;
  return { dims, values: new Float32Array(length).map(draw) };
}

/** NumPy's defaults are float64 and int64, so a file's type need not be the model's. */
function convert(name: string, type: DataType, values: NumpyArray["values"]): ArrayBufferView {
  if (type in floatTypes) {
    return encodeAs(floatTypes[type as keyof typeof floatTypes], Float64Array.from(values, Number));
  }
  if (!(type in integerArrays)) throw new UsageError(`input "${name}" is ${type}, as no file is`);
  const data = new integerArrays[type as keyof typeof integerArrays](values.length);
  const isWide = data.BYTES_PER_ELEMENT === 8;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number | bigint;
    const isWhole = Number.isInteger(Number(value));
    if (isWhole) data[at] = isWide ? BigInt(value) : Number(value);
    if (!isWhole || BigInt(data[at] ?? 0) !== BigInt(value)) {
      throw new UsageError(`input "${name}" is ${type}, which cannot hold ${value}`);
    }
  }
  return data;
}

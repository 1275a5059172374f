import { encodeAs, seededRandom } from "@kernelpick/kernels";
import { bindSymbols, type Model, symbolsOf } from "@kernelpick/shape-inference";
import { product } from "../data-types.js";
import { SessionError } from "../errors.js";
import type { TensorDeclaration } from "../session.js";
import type { DataType, Tensor } from "../tensor.js";

/** An input's elements in row-major order, as numbers of any type. */
export interface GivenArray {
  /** Its extents. */
  readonly dims: readonly number[];
  /** They are converted to the input's type. */
  readonly values: ArrayLike<number | bigint>;
}

/** What is known of a model's inputs. */
export interface SampleOptions {
  /** A number for some of the symbols, or an expression over the others. */
  readonly dims?: Readonly<Record<string, number | string>>;
  /** The inputs that are not to be made up. */
  readonly given?: ReadonlyMap<string, GivenArray>;
  /** Hears of the symbols that nothing binds, which are taken as 1. */
  onUnbound?(symbols: readonly string[]): void;
}

type Dims = NonNullable<SampleOptions["dims"]>;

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

/**
 * A tensor for each input: the array given for it, or else seeded values.
 *
 * @param model - The model, from `decodeModel`.
 * @param inputs - Its inputs, as a session lists them.
 * @param options - Values for the symbols, and arrays for some of the inputs.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { createSession } from "@kernelpick/inference";
 * import { sampleFeeds } from "@kernelpick/inference/timing";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const bytes = readFileSync("relu.onnx");
 * const session = await createSession(await openWasmDevice(), bytes);
 * const feeds = sampleFeeds(decodeModel(bytes), session.inputs, { dims: { n: 8 } });
 * console.log(feeds.x.dims); // → [ 8 ]
 * await session.release();
 * ```
 */
export function sampleFeeds(
  model: Model,
  inputs: readonly TensorDeclaration[],
  options: SampleOptions = {},
): Record<string, Tensor> {
  const { given = new Map<string, GivenArray>() } = options;
  const names = inputs.map(({ name }) => name);
  const stray = [...given.keys()].find((name) => !names.includes(name));
  if (stray)
    throw new SessionError(`the model has no input "${stray}"; it has ${names.join(", ")}`);
  const sizes = sizesOf(model, inputs, options);
  const feeds = inputs.map(({ name, type, shape }, position) => {
    const extents = shape.map((extent) => Number(sizes.get(String(extent)) ?? extent));
    const array = given.get(name) ?? seeded(name, type, extents, position);
    return [name, { type, dims: array.dims, data: convert(name, type, array.values) }];
  });
  return Object.fromEntries(feeds);
}

/** A symbol is bound by `dims`, else by a given array, and else is 1. */
function sizesOf(
  model: Model,
  inputs: readonly TensorDeclaration[],
  { given, dims, onUnbound }: SampleOptions,
): Map<string, unknown> {
  const found = inputs.flatMap(({ name, shape }) =>
    shape.flatMap((extent, axis) => {
      const size = given?.get(name)?.dims[axis];
      return typeof extent === "string" && size !== undefined ? [[extent, size]] : [];
    }),
  );
  const bound = { ...Object.fromEntries(found), ...dims };
  const open = [...bindSymbols(model, bound).values()].flatMap(symbolsOf);
  // A symbol that is named by a formula follows the others.
  const free = [...new Set(open)].filter((name) => /^\w+$/.test(name));
  if (free.length > 0) onUnbound?.(free);
  const ones = (names: string[]): Dims => Object.fromEntries(names.map((name) => [name, 1]));
  const rest = [...bindSymbols(model, { ...ones(free), ...bound }).values()].flatMap(symbolsOf);
  return bindSymbols(model, { ...ones([...free, ...rest]), ...bound });
}

/** Integers are 0 or 1, which any table has rows for, and a mask hides nothing. */
function seeded(name: string, type: DataType, dims: number[], seed: number): GivenArray {
  const length = product(dims);
  if (length > mostSeededElements) {
    throw new SessionError(`input "${name}" would have ${length} elements; the limit is 2^30`);
  }
  const random = seededRandom(seed);
  const integer = (): number => (/mask/i.test(name) ? 1 : Math.round(random()));
  const draw = type in floatTypes ? (): number => 2 * random() - 1 : integer;
  return { dims, values: new Float32Array(length).map(draw) };
}

/** NumPy's defaults are float64 and int64, so an array's type need not be the model's. */
function convert(name: string, type: DataType, values: GivenArray["values"]): ArrayBufferView {
  if (type in floatTypes) {
    return encodeAs(floatTypes[type as keyof typeof floatTypes], Float64Array.from(values, Number));
  }
  if (!(type in integerArrays))
    throw new SessionError(`input "${name}" is ${type}, which cannot be made up`);
  const data = new integerArrays[type as keyof typeof integerArrays](values.length);
  const isWide = data.BYTES_PER_ELEMENT === 8;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number | bigint;
    const isWhole = Number.isInteger(Number(value));
    if (isWhole) data[at] = isWide ? BigInt(value) : Number(value);
    if (!isWhole || BigInt(data[at] ?? 0) !== BigInt(value)) {
      throw new SessionError(`input "${name}" is ${type}, which cannot hold ${value}`);
    }
  }
  return data;
}

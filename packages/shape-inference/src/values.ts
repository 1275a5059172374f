import { type DataType, elementBits, isIntegerType } from "./data-type.js";
import { equal } from "./extent/comparison.js";
import { type Extent, highOf, isInteger, lowOf } from "./extent/expression.js";
import { roundHalfToEven, roundTo, toInteger } from "./extent/real.js";
import { limits } from "./limits.js";
import type { Tensor, Values } from "./tensor.js";

export const elementCount = (shape: readonly number[]): number =>
  shape.includes(0) ? 0 : shape.reduce((count, extent) => count * extent, 1);

/** Whether a tensor is small enough for its values to be followed. */
export function isFollowed(dtype: DataType | undefined, shape: readonly number[]): boolean {
  const limit = isIntegerType(dtype) ? limits.integerValues : limits.floatValues;
  // An empty tensor may have other extents that are huge.
  return dtype !== undefined && shape.reduce((count, extent) => count * (extent || 1), 1) <= limit;
}

/** The values of a tensor, from a function of each element's position. */
export function tabulate(
  shape: readonly number[],
  valueAt: (position: readonly number[]) => Extent | undefined,
): Values {
  const values: (Extent | undefined)[] = [];
  const position = shape.map(() => 0);
  for (let remaining = elementCount(shape); remaining > 0; remaining--) {
    values.push(valueAt(position));
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      position[axis] = ((position[axis] as number) + 1) % (shape[axis] as number);
      if (position[axis] !== 0) break;
    }
  }
  return values;
}

/** The element at a position, to which the tensor is broadcast. */
export function elementAt(
  { shape, values }: Tensor,
  position: readonly number[],
): Extent | undefined {
  if (!shape || !values) return undefined;
  const skipped = position.length - shape.length;
  let offset = 0;
  for (let axis = 0; axis < shape.length; axis++) {
    const extent = shape[axis] as number;
    if (extent !== 1) offset = offset * extent + (position[skipped + axis] as number);
  }
  return values[offset];
}

/** Rounds to a significand of so many bits, ties to even; unknown outside half's normal range. */
function roundSignificand(value: Extent, bits: number): number | undefined {
  if (value === 0) return 0;
  if (typeof value !== "number" || !(Math.abs(value) >= 2 ** -14 && Math.abs(value) <= 65504)) {
    return undefined;
  }
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - bits + 1);
  return roundHalfToEven(value / unit) * unit;
}

/** Truncates; unknown where the result would wrap around. */
function toIntegerType(value: Extent, dtype: DataType): Extent | undefined {
  const integer = toInteger("trunc", value);
  const bits = elementBits[dtype] ?? 0;
  if (typeof integer === "object" && (dtype === "INT32" || dtype === "INT64")) return integer;
  const [low, end] = dtype.startsWith("U") ? [0, 2 ** bits] : [-(2 ** (bits - 1)), 2 ** (bits - 1)];
  // The greatest 64-bit integers round up to the end itself.
  const fits = lowOf(integer) >= low && highOf(integer) <= end - 1;
  return fits ? integer : undefined;
}

/** A value as a tensor of the type holds it. */
export function convert(value: Extent, dtype: DataType | undefined): Extent | undefined {
  switch (dtype) {
    case "FLOAT":
      return roundTo("float32", value);
    case "DOUBLE":
      return value;
    case "FLOAT16":
      return roundSignificand(value, 11);
    case "BFLOAT16":
      return roundSignificand(value, 8);
    case "BOOL":
      if (typeof value === "number") return Number(value !== 0);
      return isInteger(value) ? equal(equal(value, 0), 0) : undefined;
    default:
      return dtype && isIntegerType(dtype) ? toIntegerType(value, dtype) : undefined;
  }
}

/* Formulas that read block-quantised numbers. */
import { type Extent, entry, multiply } from "../extents.js";
import { apply, cast, coordinate, minus, times } from "./formulas.js";
import type { Value } from "./value.js";
import { narrow, repeatEach, reshape, unflatten } from "./views.js";

/** The numbers that bytes hold along the last axis, low bits first, as floats. */
export function unpacked(bytes: Value, bits: number): Value {
  if (bits === 8) return cast(bytes, "f32");
  const length = entry(bytes.shape, -1);
  const place = coordinate(8 / bits);
  // A divisor for each place: 1 and 16, or 1, 4, 16 and 64.
  const shift = bits === 4 ? apply("add", times(place, 15), 1) : apply("pow", 4, place);
  const numbers = apply(
    "mod",
    apply("div", cast(unflatten(bytes, -1, [length, 1]), "i32"), shift),
    2 ** bits,
  );
  return reshape(cast(numbers, "f32"), bytes.shape.with(-1, multiply(length, 8 / bits)));
}

/** Gives each position along an axis the entry of its block. */
export const perBlock = (entries: Value, axis: number, size: number, length: Extent): Value =>
  narrow(repeatEach(entries, axis, size), axis, 0, length);

/** MatMulNBits' weights as a matrix with a row for each column of the result. */
export function dequantised(
  { b, scales, zeroPoints }: Omit<Value<"blockMatmul">["inputs"], "a">,
  bits: number,
  blockSize: number,
  depth: Extent,
): Value {
  const blocks = entry(scales.shape, 1);
  const spread = (entries: Value): Value => repeatEach(cast(entries, "f32"), 1, blockSize);
  const zeros =
    zeroPoints?.type === "u8" ? narrow(unpacked(zeroPoints, bits), 1, 0, blocks) : zeroPoints;
  const weights = times(
    minus(unpacked(b, bits), zeros ? spread(zeros) : 2 ** (bits - 1)),
    spread(scales),
  );
  return narrow(cast(weights, scales.type), 1, 0, depth);
}

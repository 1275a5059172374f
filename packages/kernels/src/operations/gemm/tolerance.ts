import type { GemmProblem } from "@kernelpick/problem-key";
import type { StorageType, Tolerance } from "../../check.js";
import { storageOf } from "../../storage.js";
import { isExact } from "../../toolkit/activation.js";
import { ungated } from "./gate.js";

/** One unit in the last place, since WGSL may round a conversion either way. */
export const outputSpacing: Partial<Record<StorageType, number>> = { f16: 2 ** -10, bf16: 2 ** -7 };
/** A device may flush smaller f16 values to zero. */
export const leastNormalHalf = 2 ** -14;

/**
 * The matrix units keep about 14 bits of an fp8 sum. Over 128 products the worst error stays within
 * this share of a typical sum. A kernel that leaves thousands of them there does not.
 */
const shortSumError = 2 ** -9;

function roundoffOf({ type }: GemmProblem): number {
  return type === "f64" ? 2 ** -53 : 2 ** -24;
}

/**
 * For random inputs, whose results are typically of size `scale`. Rounding errors of random sign
 * grow with √k. Tensor cores truncate their sums instead, which biases them in proportion to k.
 */
export function roundingTolerance(problem: GemmProblem, scale: number): Tolerance {
  const { k, type, typeC } = problem;
  const truncation = type === "f32" || type === "f64" ? 0 : k / 4;
  const roundoff = roundoffOf(problem);
  return {
    absolute:
      (roundoff * (16 + 16 * Math.sqrt(k) + truncation) + (type === "f8" ? shortSumError : 0)) *
        scale +
      (typeC === "f16" ? leastNormalHalf : 0),
    relative: outputSpacing[storageOf(typeC)] ?? 4 * roundoff,
  };
}

/**
 * For small integers, whose sums are exact in any order. Nothing is allowed but what the last step
 * must round: a 16-bit result too large to hold exactly, GELU, or an alpha or beta such as 0.3.
 */
export function integerTolerance(problem: GemmProblem, largest: number): Tolerance {
  const { alpha, beta, activation, typeC } = problem;
  const isDyadic = (factor: number): boolean =>
    Number.isInteger(8 * factor) && Math.abs(factor) <= 8;
  const exact = isDyadic(alpha) && isDyadic(beta) && isExact(ungated(activation));
  const flushed = typeC === "f16" ? leastNormalHalf : 0;
  return {
    absolute: exact ? 0 : 16 * roundoffOf(problem) * largest + flushed,
    relative: outputSpacing[storageOf(typeC)] ?? 0,
  };
}

/**
 * For gated pairs, given the tolerance of one sum and the size of the largest. Each sum's error is
 * multiplied by the other sum, and the gate's also by the activation's slope, which is under 1.2.
 */
export function gatedTolerance({ absolute, relative }: Tolerance, largest: number): Tolerance {
  return { absolute: absolute * Math.max(1, 2.2 * largest), relative };
}

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, equal, includes, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { needsExponential } from "../../../toolkit/wat/activations.js";

const problemFields = ["type", "transA", "transB", "bias", "activation"] as const;

/** What every variant takes from the problem. */
export type Specialised = Pick<GemmProblem, (typeof problemFields)[number]>;

/** Whether to use relaxed SIMD's multiply-add, which most processors fuse. */
export type Fusing = { readonly fused: boolean };

/** The parameters that every variant has. */
export type Signature = Specialised & Fusing;

/** TF32 is stored as f32, and loses nothing by being multiplied as f32. */
export function specialise(problem: GemmProblem): Specialised | undefined {
  const { type, typeA, typeC, transA, transB, bias, activation } = problem;
  const isSupported = ["f32", "tf32", "f64"].includes(type) && typeA === type && typeC === type;
  if (type === "f64" && needsExponential(activation)) return undefined;
  return isSupported ? { type, transA, transB, bias, activation } : undefined;
}

export function canFuse({ features }: DeviceInfo): boolean {
  return features.includes("relaxed-simd");
}

/** Separate multiplies and adds are tried too: some processors have more units for them. */
export function fusingChoices(device: DeviceInfo): boolean[] {
  return canFuse(device) ? [true, false] : [false];
}

export function matchesSignature(signature: Signature): Predicate {
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    equal("typeA", signature.type),
    equal("typeC", signature.type),
    signature.fused ? includes("device.features", "relaxed-simd") : always,
  );
}

/** Formulas for the bytes between neighbours in a factor: `outer` along m or n, `depth` along k. */
export function stepsOf(
  { transA, transB }: Signature,
  factor: "A" | "B",
  elementBytes: number,
): { outer: string | number; depth: string | number } {
  const leading = factor === "A" ? "lda" : "ldb";
  const outerIsContiguous = factor === "A" ? transA === "N" : transB !== "N";
  return outerIsContiguous
    ? { outer: elementBytes, depth: leading }
    : { outer: leading, depth: elementBytes };
}

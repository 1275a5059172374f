import { and, equal, inRange, not, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { needsExponential } from "../../../toolkit/wat/activations.js";
import { allowsFusing } from "../../../toolkit/wat/fusing.js";
import { ungated } from "../gate.js";

const problemFields = ["type", "transA", "transB", "bias", "activation"] as const;

export type Weights = Pick<GemmProblem, "typeA" | "blockSize" | "zeroPoints">;

/** What every variant takes from the problem. The weights' fields are absent for a dense A. */
export type Specialised = Pick<GemmProblem, (typeof problemFields)[number]> & Partial<Weights>;

export function weightsOf({
  typeA,
  blockSize,
  zeroPoints = false,
}: Specialised): Weights | undefined {
  return typeA && blockSize ? { typeA, blockSize, zeroPoints } : undefined;
}

/** Whether to use relaxed SIMD's multiply-add, which most processors fuse. */
export type Fusing = { readonly fused: boolean };

/** The parameters that every variant has. */
export type Signature = Specialised & Fusing;

/** TF32 is stored as f32, and loses nothing by being multiplied as f32. */
export function specialise(problem: GemmProblem): Specialised | undefined {
  const { type, typeA, typeC, transA, transB, bias, activation } = problem;
  const weights = type === "f32" && typeC === type && problem.batch <= 1 && weightsOf(problem);
  if (weights) return { type, transA, transB, bias, activation, ...weights };
  const isSupported = ["f32", "tf32", "f64"].includes(type) && typeA === type && typeC === type;
  if (type === "f64" && needsExponential(ungated(activation))) return undefined;
  return isSupported ? { type, transA, transB, bias, activation } : undefined;
}

export function matchesSignature(signature: Signature): Predicate {
  const weights = weightsOf(signature);
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    equal("typeA", signature.typeA ?? signature.type),
    ...(weights
      ? [
          not(equal("weightLayout", "packed")),
          equal("blockSize", weights.blockSize),
          equal("zeroPoints", weights.zeroPoints),
          inRange("batch", { max: 2 }),
        ]
      : []),
    equal("typeC", signature.type),
    allowsFusing(signature.fused),
  );
}

/** Formulas for the bytes between neighbours in a factor: `outer` along m or n, `depth` along k. */
export function stepsOf(
  { transA, transB }: Pick<Signature, "transA" | "transB">,
  factor: "A" | "B",
  elementBytes: number,
): { outer: string | number; depth: string | number } {
  const leading = factor === "A" ? "lda" : "ldb";
  const outerIsContiguous = factor === "A" ? transA === "N" : transB !== "N";
  return outerIsContiguous
    ? { outer: elementBytes, depth: leading }
    : { outer: leading, depth: elementBytes };
}

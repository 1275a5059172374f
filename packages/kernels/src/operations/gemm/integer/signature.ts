import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, equal, multipleOf, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { isWithinReach, spans } from "../portable/result.js";
import { type IntegerProblem, isIntegerProduct } from "./operands.js";

const problemFields = ["type", "typeA", "typeC", "bias", "activation", "zeroPoints"] as const;

/** What every variant compiles in. */
export type Signature = Pick<IntegerProblem, (typeof problemFields)[number]> & {
  readonly overlap: boolean;
};

export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature | undefined {
  if (!isIntegerProduct(problem)) return undefined;
  const { type, typeA, typeC, bias, activation, zeroPoints } = problem;
  return { type, typeA, typeC, bias, activation, zeroPoints, overlap: canOverlap(device) };
}

export function matchesSignature(signature: Signature): Predicate {
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    equal("scales", "none"),
    equal("beta", 0),
    signature.typeC === "i32" ? equal("alpha", 1) : always,
    allowsOverlap(signature.overlap),
    isWithinReach(spans.a, 1),
    isWithinReach(spans.b, 1),
    isWithinReach(spans.c, 4),
  );
}

/** Both factors lie along k, and these sizes are whole vectors of so many bytes. */
export function liesAlongK(bytes: number, sizes: readonly string[]): Predicate {
  return and(
    equal("transA", "T"),
    equal("transB", "N"),
    ...sizes.map((size) => multipleOf(size, bytes)),
  );
}

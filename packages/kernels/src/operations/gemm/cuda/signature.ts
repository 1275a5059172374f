import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, equal, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { outputTypes } from "../refusal.js";

const problemFields = ["type", "typeC", "transA", "transB", "bias", "activation"] as const;

/** The parameters that every variant takes from the problem and the device, and never tunes. */
export type Signature = Pick<GemmProblem, (typeof problemFields)[number]> & {
  /** Whether a launch may start while the one before it drains. */
  readonly overlap: boolean;
};

/** Nothing, if no kernel takes the problem's types. */
export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature | undefined {
  const { type, typeC, transA, transB, bias, activation } = problem;
  if (problem.typeA !== type || !outputTypes[type]?.includes(typeC)) return undefined;
  return { type, typeC, transA, transB, bias, activation, overlap: canOverlap(device) };
}

export function matchesSignature(signature: Signature): Predicate {
  return and(
    equal("typeA", signature.type),
    ...problemFields.map((field) => equal(field, signature[field])),
    allowsOverlap(signature.overlap),
  );
}

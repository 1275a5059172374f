import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, equal, includes, type Predicate } from "@kernelpick/predicates";
import type { ElementType, GemmProblem } from "@kernelpick/problem-key";

const problemFields = ["type", "typeC", "transA", "transB", "bias", "activation"] as const;

/** The parameters that every variant takes from the problem and the device, and never tunes. */
export type Signature = Pick<GemmProblem, (typeof problemFields)[number]> & {
  /** Whether a launch may start while the one before it drains. */
  readonly overlap: boolean;
};

const outputTypes: Partial<Record<ElementType, readonly ElementType[]>> = {
  f16: ["f16", "f32"],
  bf16: ["bf16", "f32"],
  tf32: ["tf32", "f32"],
  f32: ["f32"],
  f64: ["f64"],
};

export function hasSupportedTypes({ type, typeA, typeC }: GemmProblem): boolean {
  return typeA === type && (outputTypes[type]?.includes(typeC) ?? false);
}

export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature {
  const { type, typeC, transA, transB, bias, activation } = problem;
  // Overlapped launches came with the same architecture as clusters.
  const overlap = device.features.includes("clusters");
  return { type, typeC, transA, transB, bias, activation, overlap };
}

export function matchesSignature(signature: Signature): Predicate {
  return and(
    equal("typeA", signature.type),
    ...problemFields.map((field) => equal(field, signature[field])),
    ...(signature.overlap ? [includes("device.features", "clusters")] : []),
  );
}

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, type Predicate } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import {
  alignedTo,
  isAligned,
  matchesSignature,
  type Signature,
  signatureOf,
} from "../signature.js";
import { fitsIndices } from "../splits.js";

/** What the kernels with matrix instructions compile in. */
export type MatrixSignature = Signature & { readonly overlap: boolean };

/** They move eight values at a time, which is a line of a matrix for `ldmatrix`. */
const vector = 8;

export function specialiseFor(
  feature: string,
  types: readonly Signature["type"][] = ["f16", "bf16"],
): (problem: AttentionProblem, device: DeviceInfo) => MatrixSignature | undefined {
  return (problem, device) => {
    const applies =
      types.includes(problem.type) &&
      device.features.includes(feature) &&
      isAligned(problem, vector);
    return applies
      ? Object.assign(signatureOf(problem), { overlap: canOverlap(device) })
      : undefined;
  };
}

export function matchesMatrixSignature(signature: MatrixSignature, feature: string): Predicate {
  return and(
    matchesSignature(signature),
    includes("device.features", feature),
    allowsOverlap(signature.overlap),
    alignedTo(vector),
    fitsIndices,
  );
}

/** What the tensor cores multiply. */
export function factorType({ type }: Signature): "f16" | "bf16" {
  return type === "f32" ? "bf16" : type;
}

/** A row's length, padded with zeros to the depth of the matrix instructions. */
export function paddedSize(size: number): number {
  return 16 * Math.ceil(size / 16);
}

export function sizeConstants({ headSize, valueSize }: Signature): Record<string, number> {
  return {
    HEAD_SIZE: headSize,
    PADDED_HEAD: paddedSize(headSize),
    VALUE_SIZE: valueSize,
    PADDED_VALUE: paddedSize(valueSize),
  };
}

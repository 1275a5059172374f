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
export type MatrixSignature = Signature & {
  readonly type: "f16" | "bf16";
  readonly overlap: boolean;
};

/** Their copies move 16 bytes at a time. */
const vector = 8;

export function specialiseFor(
  feature: string,
): (problem: AttentionProblem, device: DeviceInfo) => MatrixSignature | undefined {
  return (problem, device) => {
    const { type } = problem;
    const applies =
      type !== "f32" && device.features.includes(feature) && isAligned(problem, vector);
    return applies
      ? Object.assign(signatureOf(problem), { type, overlap: canOverlap(device) })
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

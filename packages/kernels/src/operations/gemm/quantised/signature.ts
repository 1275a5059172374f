/** What the GPUs' kernels for block-quantised weights compile in. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, equal, inRange, multipleOf, type Predicate } from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { packedSizes } from "../../pack/layout.js";
import { isWithinReach, spans } from "../portable/result.js";
import { refuseTypes } from "../refusal.js";

const problemFields = [
  "type",
  "typeA",
  "typeC",
  "blockSize",
  "zeroPoints",
  "weightLayout",
  "bias",
  "activation",
] as const;

export type Signature = Required<Pick<GemmProblem, (typeof problemFields)[number]>> & {
  readonly overlap: boolean;
};

export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature | undefined {
  const { type, typeA, typeC, blockSize, zeroPoints, bias, activation } = problem;
  const { weightLayout = "rows" } = problem;
  if (blockSize === 0 || refuseTypes(problem)) return undefined;
  return {
    type,
    typeA,
    typeC,
    blockSize,
    zeroPoints,
    weightLayout,
    bias,
    activation,
    overlap: canOverlap(device),
  };
}

export function isPacked({ weightLayout }: Pick<GemmProblem, "weightLayout">): boolean {
  return weightLayout === "packed";
}

/** The tensor-core kernels read a row 32 weights at a time, which need one scale, unless it is packed. */
export function tensorCoreSignatureOf(
  problem: GemmProblem,
  device: DeviceInfo,
): Signature | undefined {
  return problem.blockSize >= 32 || isPacked(problem) ? signatureOf(problem, device) : undefined;
}

/** They also read B's columns 16 bytes at a time. */
export const hasAlignedColumns: Predicate = and(
  equal("transB", "N"),
  multipleOf("k", 8),
  multipleOf("ldb", 8),
);

export function matchesSignature(signature: Signature): Predicate {
  const { type, typeA, typeC, blockSize } = signature;
  const { rows, blocks } = isPacked(signature)
    ? packedSizes(signature)
    : { rows: "m", blocks: `ceil(k / ${blockSize})` };
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    inRange("batch", { max: 2 }),
    allowsOverlap(signature.overlap),
    isWithinReach(`${rows} * ${blocks} * ${(blockSize * elementBytes(typeA)) / 4}`, 4),
    isWithinReach(spans.b, elementBytes(type)),
    isWithinReach(spans.c, elementBytes(typeC)),
  );
}

/** The bytes of the weights with their scales. */
export function weightBytesOf({ m, k, type, typeA, blockSize }: GemmProblem): number {
  return m * k * (elementBytes(typeA) + elementBytes(type) / blockSize);
}

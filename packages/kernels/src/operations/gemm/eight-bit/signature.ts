/** What the matrix units' kernels for 8-bit factors compile in. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, and, equal, holds, includes, type Predicate } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import type { ByteType } from "../../../toolkit/cuda/mma.js";
import { allowsVector, type Input, inputsOf, type Vectors, vectorFor } from "../cuda/inputs.js";
import { isMappable } from "../cuda/tensor-maps.js";
import { featureFor, hasByteFactors, refuseBytes } from "./operands.js";

const problemFields = [
  "type",
  "typeA",
  "typeC",
  "transA",
  "transB",
  "scales",
  "zeroPoints",
  "bias",
  "activation",
] as const;

/** The bytes in one load. An input that does not lie along k in such loads is packed first. */
export const vectorBytes = 16;

/** Each of the `Vectors` is 16 bytes, or 1 for an input that is packed. */
export type Signature = Required<Pick<GemmProblem, (typeof problemFields)[number]>> &
  Vectors & { readonly type: ByteType; readonly typeA: ByteType; readonly overlap: boolean };

/** The layout in which the main kernel finds its inputs. */
export const alongK = { transA: "T", transB: "N" } as const;

export function isPacked(input: Input, vectors: Vectors): boolean {
  return vectorFor(input, vectors) < vectorBytes;
}

function isAligned(input: Input): Predicate {
  return and(allowsVector(input, vectorBytes), isMappable(input));
}

export function signatureOf(problem: GemmProblem, device: DeviceInfo): Signature | undefined {
  if (!hasByteFactors(problem) || refuseBytes(problem)) return undefined;
  if (!device.features.includes(featureFor(problem.type))) return undefined;
  const [vectorA, vectorB] = inputsOf(problem).map((input) =>
    input.alongK && holds(isAligned(input), problem) ? vectorBytes : 1,
  );
  const { type, typeA, typeC, transA, transB, zeroPoints, bias, activation } = problem;
  const { scales = "none" } = problem;
  const fields = { type, typeA, typeC, transA, transB, scales, zeroPoints, bias, activation };
  return Object.assign(fields, { vectorA, vectorB, overlap: canOverlap(device) }) as Signature;
}

export function matchesSignature(signature: Signature): Predicate {
  const { type, typeC } = signature;
  return and(
    ...problemFields.map((field) => equal(field, signature[field])),
    type === "f8" ? always : equal("beta", 0),
    typeC === "i32" ? equal("alpha", 1) : always,
    includes("device.features", featureFor(type)),
    allowsOverlap(signature.overlap),
    ...inputsOf(signature).map((input) => (isPacked(input, signature) ? always : isAligned(input))),
  );
}

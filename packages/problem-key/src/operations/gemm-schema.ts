// Apart from `gemm.ts`, so that a bundle which only makes and prints GEMMs does not carry it.
import { isBlockQuantised, isComplex, takesScales } from "../element-type.js";
import type { ElementType, Fields } from "../problem.js";
import { type Draft, defineSchema, type Schema } from "../schema.js";
import { type GemmProblem, gemm, gemmDefinition } from "./gemm.js";
import {
  isStacked,
  layoutOf,
  leadingField,
  operandNames,
  resize,
  shapeOf,
  strideField,
} from "./gemm-layout.js";

/** The schema of matrix products. */
export const gemmSchema: Schema<GemmProblem> = defineSchema({
  ...gemmDefinition,
  operands: ["a", "b", "c", "bias"],
  flops: ({ m, n, k, batch, type }) => (isComplex(type) ? 8 : 2) * m * n * k * batch,
  change,
});

/** Tight leading dimensions and strides stay tight, and padded ones keep their padding. */
function change(problem: GemmProblem, changes: Fields): GemmProblem {
  const fields: Draft = { ...gemmSchema.essentials(problem), ...changes };
  // A new order reads the same numbers in another way, so there is no padding to carry over.
  if (changes.order !== undefined) return gemm(fields);
  if (changes.typeA !== undefined && !isBlockQuantised(changes.typeA as ElementType)) {
    fields.blockSize = changes.blockSize;
    fields.zeroPoints = changes.zeroPoints;
  }
  if (!takesScales((fields.typeA ?? fields.type) as ElementType)) fields.scales = changes.scales;
  for (const name of operandNames) {
    fields[leadingField[name]] = undefined;
    fields[strideField[name]] = undefined;
  }
  const tight = gemm(fields);
  for (const name of operandNames) {
    const { leading, stride } = resize(layoutOf(problem, name), shapeOf(tight, name));
    const givenLeading = changes[leadingField[name]];
    fields[leadingField[name]] = givenLeading ?? leading;
    const strideFollows = givenLeading !== undefined && isStacked(layoutOf(problem, name));
    fields[strideField[name]] = changes[strideField[name]] ?? (strideFollows ? undefined : stride);
  }
  return gemm(fields);
}

export { builtInSchemas } from "./built-in-schemas.js";
export { elementBytes, elementTypes } from "./element-type.js";
export type { Field, Role } from "./field.js";
export type { Formula } from "./formula.js";
export { buildKey, type KeyOptions } from "./key.js";
export { openSchema } from "./open-schema.js";
export { type FftProblem, fft, fftSchema, isFft } from "./operations/fft.js";
export { type GemmProblem, gemm, gemmSchema, isGemm, type Transpose } from "./operations/gemm.js";
export { isTopk, type TopkProblem, topk, topkSchema } from "./operations/topk.js";
export { parseProperty } from "./parse-property.js";
export type { ElementType, Fields, FieldValue, Problem } from "./problem.js";
export { ProblemError } from "./problem-error.js";
export {
  fieldNames,
  formatProblem,
  makeProblem,
  parseProblem,
  problemFlops,
  withFields,
} from "./problems.js";
export { describeProperty, evaluateProperty, type Property, type Tiling } from "./property.js";
export { type SchemaOwner, SchemaRegistry, schemaOf } from "./registry.js";
export { type Draft, defineSchema, type Schema, type SchemaDefinition } from "./schema.js";
export { parseFields } from "./text.js";

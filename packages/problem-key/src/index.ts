/**
 * Operations' schemas, and problems with their text and their numeric keys.
 * @module
 */
export { builtInSchemas, schemasOf } from "./built-in-schemas.js";
export { elementBytes, elementTypes } from "./element-type.js";
export type { Field, Role } from "./field.js";
export type { Formula } from "./formula.js";
export { buildKey, type KeyOptions } from "./key.js";
export { openSchema } from "./open-schema.js";
export { type AttentionProblem, attention, attentionSchema } from "./operations/attention.js";
export { type ConvProblem, convOutputSize, convSchema } from "./operations/conv.js";
export { type CumsumProblem, cumsumSchema } from "./operations/cumsum.js";
export { type ElementwiseProblem, elementwiseSchema } from "./operations/elementwise.js";
export { type FftProblem, fft, fftSchema, isFft } from "./operations/fft.js";
export { formatGemm, type GemmProblem, gemm, isGemm, type Transpose } from "./operations/gemm.js";
export { gates, isGated, rowsOfC } from "./operations/gemm-layout.js";
export { gemmSchema } from "./operations/gemm-schema.js";
export { type GridSampleProblem, gridSampleSchema } from "./operations/grid-sample.js";
export { type NormProblem, normSchema } from "./operations/norm.js";
export { type PackProblem, packSchema } from "./operations/pack.js";
export { type PadProblem, padSchema } from "./operations/pad.js";
export { type PoolProblem, poolSchema } from "./operations/pool.js";
export { type ReduceProblem, reduceSchema } from "./operations/reduce.js";
export { type ResizeProblem, resizeSchema } from "./operations/resize.js";
export { type ScatterProblem, scatterSchema } from "./operations/scatter.js";
export { type SoftmaxProblem, softmaxSchema } from "./operations/softmax.js";
export { type TensorType, tensorTypeBits } from "./operations/tensor-type.js";
export {
  type OperandName,
  operandNames,
  parseTerm,
  subterms,
  type Term,
  type TermFunction,
} from "./operations/term.js";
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
export {
  describeProperty,
  evaluateProperty,
  type Property,
  type PropertyFunction,
  type Tiling,
} from "./property.js";
export { type SchemaOwner, SchemaRegistry, schemaOf } from "./registry.js";
export { type Draft, defineSchema, type Schema, type SchemaDefinition } from "./schema.js";
export { parseFields } from "./text.js";
export { typeNamed } from "./type-spellings.js";

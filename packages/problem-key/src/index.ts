export { elementBytes } from "./element-type.js";
export { fft } from "./fft.js";
export type { Fields } from "./fields.js";
export { gemm } from "./gemm.js";
export { buildKey, type KeyOptions } from "./key.js";
export {
  fieldNames,
  isFft,
  isGemm,
  isTopk,
  makeProblem,
  problemFlops,
  withFields,
} from "./make-problem.js";
export { parseProperty } from "./parse-property.js";
export type {
  ElementType,
  FftProblem,
  FieldValue,
  GemmProblem,
  Problem,
  TopkProblem,
  Transpose,
} from "./problem.js";
export { ProblemError } from "./problem-error.js";
export { describeProperty, evaluateProperty, type Property, type Tiling } from "./property.js";
export { formatProblem, parseFields, parseProblem } from "./text.js";
export { topk } from "./topk.js";

/**
 * Lowers an ONNX model to a list of fused kernel calls over symbolic sizes.
 * @module
 */

export type { TensorType } from "@kernelpick/problem-key";
export { UnsupportedError } from "./errors.js";
export type {
  Cache,
  Operand,
  Plan,
  PlanTensor,
  Sizes,
  Source,
  Step,
  StepFields,
  Storage,
  Target,
} from "./plan.js";
export { type LoweringOptions, lower, type Program, type ProgramTensor } from "./program.js";
export { type Rehearsal, rehearse } from "./rehearse.js";
export { ampleCapacity } from "./schedule/caches.js";
export { fieldsOf, sizeOf, stepSymbols } from "./sizes.js";
export type { HostCall } from "./stages/host-nodes.js";
export type { ReadTensor } from "./stages/read-values.js";
export type { Describe, HostStep, Stage } from "./stages/stage.js";

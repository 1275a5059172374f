/**
 * Lowers an ONNX model to a list of fused kernel calls over symbolic sizes.
 * @module
 */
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
export { fieldsOf, sizeOf, stepSymbols } from "./sizes.js";
export type { TensorType } from "./tensor-type.js";

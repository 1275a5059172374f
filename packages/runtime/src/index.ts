/**
 * Runs kernels on the caller's own device and buffers, as a selector chooses them.
 * @module
 */

export { CallError } from "./call-error.js";
export type {
  AnyCall,
  Call,
  FftCall,
  GemmCall,
  MatmulCall,
  Memory,
  NumberArray,
  Operand,
  ProductCall,
  Rehearsal,
  Slice,
  TopkCall,
} from "./calls.js";
export { createRuntime } from "./create-runtime.js";
export { type GptqLayer, type RepackedLayer, repackGptq } from "./gptq.js";
export type {
  CallRecording,
  Choice,
  GemmRuntime,
  Method,
  NamedCalls,
  RecordedCall,
  Runtime,
  RuntimeOptions,
} from "./runtime.js";

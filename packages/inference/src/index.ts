/**
 * Runs whole ONNX models on WebGPU, WebAssembly and CUDA.
 * @module
 */
export { UnsupportedError } from "@kernelpick/lowering";
export { createSession } from "./create-session.js";
export { SessionError } from "./errors.js";
export type { ExternalData, ExternalDataReader } from "./external-data.js";
export type {
  Feeds,
  Outputs,
  Profile,
  RunOptions,
  Session,
  SessionOptions,
  StepProfile,
  TensorDeclaration,
  TuningOptions,
} from "./session.js";
export type {
  BufferTensor,
  DataType,
  DeviceTensor,
  Feed,
  Tensor,
  TensorData,
  TensorShape,
} from "./tensor.js";

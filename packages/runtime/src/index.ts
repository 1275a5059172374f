/**
 * Runs GEMM, FFT and TopK on the caller's own device and buffers, with the kernels that a selector
 * chooses.
 * @module
 */
export { CallError } from "./call-error.js";
export type * from "./calls.js";
export { createRuntime } from "./create-runtime.js";
export type * from "./runtime.js";

/**
 * Reads models, tables, traces and logs as problems with call counts.
 * @module
 */
export { type Coverage, coverage } from "./coverage.js";
export { parseDims, typicalDims } from "./onnx/bindings.js";
export type { WorkloadFile } from "./read-file.js";
export {
  mergeCases,
  readCalls,
  readWorkload,
  type WorkloadInput,
  type WorkloadOptions,
} from "./read-workload.js";
export type { ProblemRange, Skipped, Workload, WorkloadEntry } from "./workload.js";
export { WorkloadError } from "./workload-error.js";

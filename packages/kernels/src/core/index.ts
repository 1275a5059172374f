/**
 * What it takes to run and verify kernels, with the families for WebGPU alone. A bundler that splits
 * code keeps the large CUDA and WebAssembly generators out of the chunk that imports this.
 * @module
 */

export { bindKernel } from "../bind.js";
export { guardFor } from "../guard.js";
export { joinChoice } from "../join.js";
export { withOffsets } from "../operations/gemm/wgsl/offsets.js";
export { DefinitionError } from "../own/definition.js";
export { partition } from "../partition.js";
export { kernelName, kernelResolver, resolveKernel } from "../resolve.js";
export { decodeAs, encodeAs, roundTo, storageBytes } from "../storage.js";
export { wgslFamilies } from "../wgsl-families.js";

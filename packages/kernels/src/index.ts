export { type BoundKernel, type Buffers, bindKernel } from "./bind.js";
export type * from "./check.js";
export { defineKernel } from "./define-kernel.js";
export { defineVariant } from "./define-variant.js";
export { builtInFamilies, refusalOf } from "./families.js";
export type * from "./family.js";
export { fftFamily } from "./fft/index.js";
export { gemmFamily } from "./gemm/family.js";
export { withOffsets } from "./gemm/wgsl/offsets.js";
export { wgslGemm } from "./gemm/wgsl-gemm.js";
export type * from "./kernel.js";
export {
  type BufferDefinition,
  type Contents,
  DefinitionError,
  type KernelDefinition,
} from "./own/definition.js";
export { type Random, seededRandom } from "./random.js";
export { kernelName, resolveKernel } from "./resolve.js";
export { decodeAs, encodeAs, roundTo, storageBytes } from "./storage.js";
export { topkFamily } from "./topk/index.js";

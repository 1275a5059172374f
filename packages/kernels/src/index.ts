/**
 * The built-in kernel families, and the means to define, resolve and bind a kernel.
 * @module
 */
export { type BoundKernel, type Buffers, bindKernel } from "./bind.js";
export type { Axis, Check, Expectation, Pattern, StorageType, Tolerance } from "./check.js";
export { defineKernel } from "./define-kernel.js";
export { type DefinedVariant, defineVariant, type VariantDefinition } from "./define-variant.js";
export { builtInFamilies, hasKernelFor, refusalOf } from "./families.js";
export type { Execute, Family, Operand, ParallelAxis, Part, Variant, Work } from "./family.js";
export { guardFor } from "./guard.js";
export { joinChoice, tunedPart } from "./join.js";
export type {
  BufferArgument,
  Configuration,
  Constant,
  Kernel,
  KernelChoice,
  KernelCode,
  Launch,
  LaunchArgument,
  ScalarArgument,
  Scratch,
  Size,
  TensorMapArgument,
} from "./kernel.js";
export { attentionFamily } from "./operations/attention/family.js";
export { convFamily } from "./operations/conv/family.js";
export { fftFamily } from "./operations/fft/index.js";
export { gemmFamily } from "./operations/gemm/family.js";
export { withOffsets } from "./operations/gemm/wgsl/offsets.js";
export { wgslGemm } from "./operations/gemm/wgsl-gemm.js";
export { normFamily } from "./operations/norm/family.js";
export { softmaxFamily } from "./operations/softmax/family.js";
export { topkFamily } from "./operations/topk/index.js";
export {
  type BufferDefinition,
  type Contents,
  DefinitionError,
  type KernelDefinition,
} from "./own/definition.js";
export { partition } from "./partition.js";
export { type Random, seededRandom } from "./random.js";
export { kernelName, kernelResolver, resolveKernel } from "./resolve.js";
export { decodeAs, encodeAs, roundTo, storageBytes } from "./storage.js";

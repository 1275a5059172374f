/**
 * What a tuner needs of each back end: a probe that fills and compares buffers, kernels that show
 * the device's ceilings, and its traits. None of it loads a driver.
 * @module
 */
export type { CeilingKernels } from "./ceiling-kernels.js";
export type { Axis, Pattern, StorageType, Tolerance } from "./pattern.js";
export {
  type Codec,
  type LoadedPattern,
  type Probe,
  poison,
  type Rule,
  type Step,
  type Tally,
} from "./probe.js";
export { type Instruments, instruments, traitsOf } from "./registry.js";
export type { ForeignKernel, Traits } from "./traits.js";
export { upload } from "./upload.js";

/**
 * NVIDIA's cards through their driver, with NVRTC, cuBLASLt and cuFFT. It needs Node and koffi.
 * @module
 */
export { type Cufft, type CufftPlan, type CufftTransform, openCufft } from "../cufft/index.js";
export { type CudaCompiler, type CudaCompilerOptions, openCudaCompiler } from "./compiler.js";
export {
  type CublasLt,
  type Matmul,
  type MatmulAlgorithm,
  type MatmulPlan,
  openCublasLt,
  type StoredMatrix,
} from "./cublas-lt.js";
export {
  type CudaDevice,
  type CudaDeviceOptions,
  countCudaDevices,
  openCudaDevice,
} from "./cuda-device.js";
export { nominalCard } from "./describe.js";
export { anchorIncludes } from "./includes.js";
export type { CudaBuffer } from "./memory.js";

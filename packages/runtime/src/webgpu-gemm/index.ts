/**
 * The runtime for matrix products on WebGPU alone, which makes a much smaller bundle.
 * @module
 */
import { BasicWebGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { wgslGemm } from "@kernelpick/kernels";
import { onWebGpu } from "../backend/on-webgpu.js";
import { portfolios } from "../defaults/learnt/webgpu-gemm.js";
import { Engine } from "../engine.js";
import { gemmRuntime, productOperations } from "../operations/gemm.js";
import type { GemmRuntime, RuntimeOptions } from "../runtime.js";

/** Makes a runtime with `matmul` and `gemm` on the caller's `GPUDevice`. */
export function createGemmRuntime(device: GPUDevice, options: RuntimeOptions = {}): GemmRuntime {
  const operations = productOperations(wgslGemm, portfolios);
  const backend = onWebGpu(device, () => new BasicWebGpuDevice(device));
  return gemmRuntime(new Engine(backend, options, operations));
}

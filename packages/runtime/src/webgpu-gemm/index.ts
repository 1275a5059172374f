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

/**
 * Makes a runtime with `matmul` and `gemm` on the caller's `GPUDevice`.
 *
 * @param device - Where the products run.
 * @param options - A selector, if you have tuned one.
 * @example
 * ```js
 * import { requestGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 * import { createGemmRuntime } from "@kernelpick/runtime/webgpu-gemm";
 *
 * const runtime = createGemmRuntime(await requestGpuDevice(navigator.gpu, {}));
 * const [a, b] = [Float32Array.of(1, 2, 3, 4), Float32Array.of(10, 0, 0, 1)];
 * const { c } = await runtime.matmul({ m: 2, n: 2, k: 2, a, b });
 * console.log([...c].join(" ")); // → 10 2 30 4
 * ```
 */
export function createGemmRuntime(device: GPUDevice, options: RuntimeOptions = {}): GemmRuntime {
  const operations = productOperations(wgslGemm, portfolios);
  const backend = onWebGpu(device, () => new BasicWebGpuDevice(device));
  return gemmRuntime(new Engine(backend, options, operations));
}

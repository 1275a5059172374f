import type { Device } from "@kernelpick/gpu-backend";
import { fftFamily, gemmFamily, topkFamily } from "@kernelpick/kernels";
import { isDevice, onDevice } from "./backend/on-device.js";
import { onWebGpu } from "./backend/on-webgpu.js";
import { gemmPortfolios, topkPortfolios } from "./defaults/portfolios.js";
import { Engine } from "./engine.js";
import { plainOperation } from "./operations/operation.js";
import { productOperations } from "./operations/product.js";
import type { Runtime, RuntimeOptions } from "./runtime.js";

/**
 * Makes a runtime on the caller's `GPUDevice`, or on a device from `@kernelpick/gpu-backend`, such
 * as CUDA or WebAssembly. The device stays the caller's to dispose of.
 */
export function createRuntime(device: GPUDevice | Device, options: RuntimeOptions = {}): Runtime {
  const backend = isDevice(device) ? onDevice(device) : onWebGpu(device);
  const engine = new Engine(backend, options, {
    ...productOperations(gemmFamily, gemmPortfolios),
    fft: plainOperation(fftFamily, [], ["input", "output"]),
    topk: plainOperation(topkFamily, topkPortfolios, ["input", "values", "indices"]),
  });
  return { ...engine.gemmRuntime(), fft: engine.method("fft"), topk: engine.method("topk") };
}

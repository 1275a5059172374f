import type { Device } from "@kernelpick/gpu-backend";
import { builtInFamilies } from "@kernelpick/kernels";
import { assembleRuntime } from "./assemble/index.js";
import type { Runtime, RuntimeOptions } from "./runtime.js";

/**
 * Makes a runtime on the caller's `GPUDevice`, or on a device from `@kernelpick/gpu-backend`, such
 * as CUDA or WebAssembly. The device stays the caller's to dispose of.
 */
export function createRuntime(device: GPUDevice | Device, options: RuntimeOptions = {}): Runtime {
  return assembleRuntime(builtInFamilies, device, options);
}

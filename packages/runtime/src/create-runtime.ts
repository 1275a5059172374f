import type { Device } from "@kernelpick/gpu-backend";
import { builtInFamilies } from "@kernelpick/kernels";
import { assembleRuntime } from "./assemble/index.js";
import type { Runtime, RuntimeOptions } from "./runtime.js";

/**
 * Makes a runtime on the caller's `GPUDevice`, or on a device from `@kernelpick/gpu-backend`, such
 * as CUDA or WebAssembly. The device stays the caller's to dispose of.
 *
 * @param device - Where the calls run.
 * @param options - A selector, and your own kernel families.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { createRuntime } from "@kernelpick/runtime";
 *
 * const runtime = createRuntime(await openWasmDevice());
 * const [a, b] = [Float32Array.of(1, 2, 3, 4), Float32Array.of(10, 0, 0, 1)];
 * const { c } = await runtime.matmul({ m: 2, n: 2, k: 2, a, b });
 * console.log([...c]); // → [ 10, 2, 30, 4 ]
 * ```
 */
export function createRuntime(device: GPUDevice | Device, options: RuntimeOptions = {}): Runtime {
  return assembleRuntime(builtInFamilies, device, options);
}

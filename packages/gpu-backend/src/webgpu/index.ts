/**
 * A WebGPU adapter, or a `GPUDevice` of your own, as a device.
 * @module
 */
export { BasicWebGpuDevice } from "./basic-device.js";
export { gpuBufferOf, webGpuBuffer } from "./buffers.js";
export { dispatchPreparer, type Encode } from "./dispatches.js";
export { compileNow } from "./program.js";
export { requestGpuDevice, requestWebGpuDevice, type WebGpuOptions } from "./request.js";
export { webGpuDevice } from "./webgpu-device.js";

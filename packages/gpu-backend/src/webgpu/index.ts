export { webGpuBuffer } from "./buffers.js";
export { type PreparedDispatches, prepareDispatches } from "./dispatches.js";
export { compileNow } from "./program.js";
export { requestWebGpuDevice, type WebGpuOptions } from "./request.js";
export { webGpuDevice } from "./webgpu-device.js";

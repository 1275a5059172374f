/**
 * The processor as a device, which runs WebAssembly SIMD.
 * @module
 */
export { openWasmDevice, type WasmOptions } from "./wasm-device.js";

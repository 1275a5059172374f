export { openWasmDevice, type WasmOptions } from "./wasm-device.js";

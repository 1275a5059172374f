export { openWasmDevice } from "./wasm-device.js";

/**
 * Reads ONNX files, in Node and in browsers.
 * @module
 */
export { type DecodeOptions, decodeModel } from "./decode-model.js";
export type { ExternalReader } from "./decode-tensor.js";

/**
 * The contract that every device meets. Each back end has an entry of its own, which opens one.
 * @module
 */
export type { Ceilings } from "./ceilings.js";
export type {
  Argument,
  Backend,
  BufferRange,
  Command,
  CommandList,
  Device,
  DeviceBuffer,
  DeviceInfo,
  DeviceLimits,
  Dispatch,
  Language,
  LibraryCall,
  Program,
  Recording,
  ScalarType,
  TensorMap,
  Triple,
} from "./device.js";
export { DeviceError, type DeviceFault } from "./device-error.js";
export { rangeOf } from "./range.js";

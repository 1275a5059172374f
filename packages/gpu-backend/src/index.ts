export type { Ceilings } from "./ceilings.js";
export type * from "./device.js";
export { DeviceError, type DeviceFault } from "./device-error.js";
export { rangeOf } from "./range.js";

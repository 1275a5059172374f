/**
 * Why a device operation failed. After `crashed` (a trap or an illegal address) or `device-lost`,
 * the device may be unusable; on CUDA, so is the whole process.
 */
export type DeviceFault =
  "unavailable" | "compile-failed" | "launch-failed" | "out-of-memory" | "crashed" | "device-lost";

/** The error that every back end throws. */
export class DeviceError extends Error {
  override readonly name = "DeviceError";
  readonly fault: DeviceFault;

  constructor(fault: DeviceFault, message: string, options?: ErrorOptions) {
    super(message, options);
    this.fault = fault;
  }
}

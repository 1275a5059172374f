import type { BufferRange, DeviceBuffer } from "../device.js";
import type { Handle } from "./native.js";

/** Device memory. Any object of this shape will do, so memory allocated elsewhere can be used. */
export interface CudaBuffer extends DeviceBuffer {
  /** The device address of the first byte. */
  readonly address: bigint;
}

/** The device address at which a range starts. */
export function addressOf({ buffer, offset }: BufferRange): Handle {
  return (buffer as CudaBuffer).address + BigInt(offset);
}

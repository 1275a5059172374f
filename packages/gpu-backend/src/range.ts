import type { BufferRange, DeviceBuffer } from "./device.js";

/** A part of a buffer, by default all of it. Throws if the part reaches outside the buffer. */
export function rangeOf(
  buffer: DeviceBuffer,
  offset: number = 0,
  bytes: number = buffer.bytes - offset,
): BufferRange {
  if (offset < 0 || bytes < 0 || offset + bytes > buffer.bytes) {
    throw new RangeError(`${bytes} bytes at ${offset} lie outside a buffer of ${buffer.bytes}`);
  }
  return { buffer, offset, bytes };
}

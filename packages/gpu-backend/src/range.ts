import type { BufferRange, DeviceBuffer } from "./device.js";

/**
 * A part of a buffer, by default all of it. Throws if the part reaches outside the buffer.
 *
 * @param buffer - A buffer from a device's `allocate`.
 * @param offset - Where the part starts, in bytes.
 * @param bytes - Its length, which is the rest of the buffer by default.
 * @example
 * ```js
 * import { rangeOf } from "@kernelpick/gpu-backend";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 *
 * const device = await openWasmDevice();
 * console.log(rangeOf(await device.allocate(1024), 256).bytes); // → 768
 * ```
 */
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

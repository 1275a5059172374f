import type { BufferRange, Device } from "../device.js";
import { rangeOf } from "../range.js";

/**
 * A new buffer that holds `data`, padded to whole vectors.
 *
 * @param device - Where the buffer is allocated.
 * @param data - What it is to hold.
 * @example
 * ```js
 * import { upload } from "@kernelpick/gpu-backend/instruments";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 *
 * const device = await openWasmDevice();
 * const range = await upload(device, Float32Array.of(1, 2, 3, 4));
 * console.log(new Float32Array(await device.read(range))[3]); // → 4
 * ```
 */
export async function upload(device: Device, data: ArrayBufferView): Promise<BufferRange> {
  const range = rangeOf(await device.allocate(16 * Math.max(1, Math.ceil(data.byteLength / 16))));
  device.write(range, data);
  return range;
}

import type { BufferRange, Device } from "../device.js";
import { rangeOf } from "../range.js";

/** A new buffer that holds `data`, padded to whole vectors. */
export async function upload(device: Device, data: ArrayBufferView): Promise<BufferRange> {
  const range = rangeOf(await device.allocate(16 * Math.max(1, Math.ceil(data.byteLength / 16))));
  device.write(range, data);
  return range;
}

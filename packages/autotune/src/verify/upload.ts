import { type BufferRange, type Device, rangeOf } from "@kernelpick/gpu-backend";

/** The least multiple of `step` that is at least `value`. */
export function roundUp(value: number, step: number): number {
  return step * Math.ceil(value / step);
}

/** A new buffer that holds `data`. */
export async function upload(device: Device, data: ArrayBufferView): Promise<BufferRange> {
  const range = rangeOf(await device.allocate(Math.max(16, roundUp(data.byteLength, 16))));
  device.write(range, data);
  return range;
}

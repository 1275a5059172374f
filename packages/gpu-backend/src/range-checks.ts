import type { BufferRange } from "./device.js";

export function checkSize(bytes: number): void {
  if (!Number.isSafeInteger(bytes) || bytes < 0) {
    throw new RangeError(`a buffer cannot have ${bytes} bytes`);
  }
}

export function checkFits(bytes: number, range: BufferRange): void {
  if (bytes > range.bytes) {
    throw new RangeError(`${bytes} bytes do not fit a range of ${range.bytes}`);
  }
}

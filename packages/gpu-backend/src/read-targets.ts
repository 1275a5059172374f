import type { BufferRange } from "./device.js";

const pageBytes = 4096;

/**
 * Arrays to read ranges into. The system hands out a new array's pages as they are first written,
 * which takes longer than the copy, so that is best done while the device is still at work.
 */
export function readTargets(reads: readonly BufferRange[]): Uint8Array<ArrayBuffer>[] {
  return reads.map(({ bytes }) => {
    const target = new Uint8Array(bytes);
    for (let at = 0; at < bytes; at += pageBytes) target[at] = 1;
    return target;
  });
}

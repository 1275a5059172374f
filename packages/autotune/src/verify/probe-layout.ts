/**
 * What the probe's three kernels take, alike in CUDA and WGSL. `axes` holds four
 * words an axis (extent, stride, step, and where its list of offsets starts, or 0), and then the
 * lists. A kernel sees a window of the buffer, `length` elements from `first`, since a binding
 * may be too small for all of it. Each group leaves one record of eight words in `records`.
 */
import type { StorageType } from "@kernelpick/kernels";

export const groupThreads = 128;

/** A type's number in the kernels is its position here. */
export const typeCodes: readonly StorageType[] = ["u8", "f16", "bf16", "f32", "i32", "u32", "f64"];

/** The words of a record. A checksum uses the first alone. */
export const record = {
  words: 8,
  count: 0,
  elementLow: 1,
  elementHigh: 2,
  actual: 3,
  expected: 4,
  squaredError: 5,
  squaredExpected: 6,
};

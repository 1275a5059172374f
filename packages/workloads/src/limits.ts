const mebibyte = 2 ** 20;

/** What a workload may hold. Each limit is far above any real file, and documented. */
export const limits = {
  /** Of a text file, after decompression. Logs are streamed, so this bounds time and not memory. */
  textBytes: 4096 * mebibyte,
  /** Protocol Buffers can describe no more. */
  modelBytes: 2048 * mebibyte,
  /** Also of a call that is written over several lines. */
  lineLength: mebibyte,
  /** How many times larger than a gzip file its content may be, beyond the first `gzipGrace`. */
  gzipRatio: 500,
  gzipGrace: 16 * mebibyte,
  /** A table is parsed whole. */
  tableLength: 64 * mebibyte,
  columns: 1000,
  configLength: 16 * mebibyte,
  layers: 10_000,
  yamlDepth: 8,
  /** The problems that the alternatives in one problem's text or one row may expand to. */
  combinations: 10_000,
  problems: 1_000_000,
  distinctSkips: 10_000,
} as const;

export function mebibytes(limit: number): string {
  return `${limit / mebibyte} MiB`;
}

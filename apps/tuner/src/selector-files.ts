import { existsSync, realpathSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import {
  maxSelectorLength,
  parseSelector,
  type Records,
  type Selector,
} from "@kernelpick/selector";
import { CsvError, parse } from "csv-parse/sync";
import { UsageError } from "./usage-error.js";

const maxMatrixBytes = 128 * 2 ** 20;

async function readText(path: string, maxBytes: number): Promise<string> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`it is over ${maxBytes / 2 ** 20} MiB`);
    const bytes = await readFile(path);
    const isGzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const plain = isGzipped ? gunzipSync(bytes, { maxOutputLength: maxBytes }) : bytes;
    return new TextDecoder("utf-8", { fatal: true }).decode(plain);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Puts a file's name in front of whatever is wrong with its content. */
export function within<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const isBadInput = cause instanceof CsvError || (cause instanceof Error && "badInput" in cause);
    throw isBadInput ? new UsageError(`${path}: ${cause.message}`, { cause }) : cause;
  }
}

export async function readSelector(path: string): Promise<Selector> {
  const text = await readText(path, maxSelectorLength);
  return within(path, () => parseSelector(text));
}

/** The cells of a table, gzipped or not, that are parted by commas, semicolons or tabs. */
export async function readRecords(path: string): Promise<Records> {
  const text = await readText(path, maxMatrixBytes);
  const opening = text
    .slice(0, 2 ** 16)
    .replace(/"[^"]*"/g, "")
    .split(/[\r\n]+/, 8)
    .join("");
  const uses = (mark: string): number => opening.split(mark).length;
  const delimiter = [",", ";", "\t"].reduce((most, mark) =>
    uses(mark) > uses(most) ? mark : most,
  );
  const options = { delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true };
  return within(path, () => parse(text, { ...options, trim: true }));
}

/** A slip of the hand must not cost the timings that a selector comes from. */
export function refuseToOverwrite(input: string, output: string): void {
  const [from, to] = [input, output].map((path) => (existsSync(path) ? realpathSync(path) : null));
  if (from && from === to) throw new UsageError(`--out ${output} would replace the input`);
}

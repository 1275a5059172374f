import { readFile, stat } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { maxSelectorLength, parseSelector, type Selector } from "@kernelpick/selector";
import { UsageError } from "./usage-error.js";

/** The text of a file, gzipped or not. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`it is over ${maxBytes / 2 ** 20} MiB`);
    const bytes = await readFile(path);
    const isGzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return legacyHookDecode(isGzipped ? gunzipSync(bytes, { maxOutputLength: maxBytes }) : bytes);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Puts a file's name in front of whatever is wrong with its content. */
export function within<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const isBadInput = cause instanceof Error && "badInput" in cause;
    throw isBadInput ? new UsageError(`${path}: ${cause.message}`, { cause }) : cause;
  }
}

export async function readSelector(path: string): Promise<Selector> {
  const text = await readText(path, maxSelectorLength);
  return within(path, () => parseSelector(text));
}

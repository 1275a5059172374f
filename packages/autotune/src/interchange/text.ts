import { gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InterchangeError } from "./interchange-error.js";
import { maxFileBytes } from "./limits.js";

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A file's text, unzipped if need be. */
export function textOf(bytes: Uint8Array): string {
  if (bytes.length > maxFileBytes) throw tooLarge();
  const text = legacyHookDecode(isGzip(bytes) ? unzipped(bytes) : bytes);
  if (text.includes("\0"))
    throw new InterchangeError("it is binary, or UTF-16 with no byte-order mark; save it as UTF-8");
  if (!/\S/.test(text)) throw new InterchangeError("it is empty");
  return text;
}

function unzipped(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxFileBytes });
  } catch (cause) {
    if (cause instanceof RangeError) throw tooLarge();
    throw new InterchangeError(`its gzip data is damaged (${(cause as Error).message})`, { cause });
  }
}

function tooLarge(): InterchangeError {
  return new InterchangeError(`it holds more than ${maxFileBytes / 2 ** 20} MiB`);
}

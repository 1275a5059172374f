import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { maxFileBytes, type Recording, readRecording } from "@kernelpick/autotune/interchange";
import { warn } from "./output.js";
import { UsageError } from "./usage-error.js";

/** The bytes of another tuner's file, if there are not too many. */
export async function readInterchangeBytes(path: string): Promise<Uint8Array> {
  try {
    if ((await stat(path)).size > maxFileBytes)
      throw new Error(`it is larger than ${maxFileBytes / 2 ** 20} MiB`);
    // A pipe has no size. One byte past the limit is enough for the reader to refuse it.
    return await buffer(createReadStream(path, { end: maxFileBytes }));
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

export async function readRecordingFile(path: string): Promise<Recording> {
  return readRecording(await readInterchangeBytes(path), path, warn);
}

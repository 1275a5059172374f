// The files that trials can be taken from, told apart by their content.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { ImportOptions } from "@kernelpick/autotune/interchange";
import { readTrials, type Trial } from "@kernelpick/kernel-cache-nearest";
import { openStore } from "../open-store.js";
import { warn } from "../output.js";
import { kindOf } from "../overwriting.js";
import { UsageError } from "../usage-error.js";

const foreignBatch = 1000;

async function* readStore(path: string): AsyncIterable<Trial[]> {
  const store = await openStore(path, { create: false });
  try {
    yield* store.batches();
  } finally {
    await store.close();
  }
}

async function* decoded(chunks: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
}

async function* readExport(path: string): AsyncIterable<Trial[]> {
  const stream = decoded(path === "-" ? process.stdin : createReadStream(path));
  yield* readTrials(stream, { source: path === "-" ? "standard input" : path, onWarning: warn });
}

/** Another tuner's results. Their readers are loaded here, as no other `cache` command needs them. */
async function* readForeign(path: string, options: ImportOptions): AsyncIterable<Trial[]> {
  const { recordedTrials } = await import("@kernelpick/autotune/interchange");
  const { readRecordingFile } = await import("../read-recording.js");
  const recording = await readRecordingFile(path);
  const trials = recordedTrials(recording, options);
  if (trials[0] && !(options.device ?? recording.device)) {
    warn(
      `${path} names no device, so it is stored as "${trials[0].device.name}"; --device gives a name`,
    );
  }
  for (let from = 0; from < trials.length; from += foreignBatch)
    yield trials.slice(from, from + foreignBatch);
}

async function isForeign(path: string): Promise<boolean> {
  if (!(await stat(path)).isFile()) return false;
  const { looksLikeRecording } = await import("@kernelpick/autotune/interchange");
  return looksLikeRecording(await buffer(createReadStream(path, { end: 16_383 })));
}

/** Checks that a file is there, and gives its trials, which are read only when they are asked for. */
export async function trialSource(
  path: string,
  options: ImportOptions,
): Promise<AsyncIterable<Trial[]>> {
  if (path === "-") return readExport(path);
  try {
    if ((await stat(path)).isDirectory()) throw new Error("it is a folder; name the files in it");
    if ((await kindOf(path)) === "database") return readStore(path);
    return (await isForeign(path)) ? readForeign(path, options) : readExport(path);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

// The files that trials can be taken from, told apart by their content.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { readTrials, type Trial } from "@kernelpick/kernel-cache-nearest";
import { openStore } from "../open-store.js";
import { warn } from "../output.js";
import { UsageError } from "../usage-error.js";

const sqliteSignature = "SQLite format 3\0";

export async function isDatabase(path: string): Promise<boolean> {
  // A pipe can be read only once, and is never a database.
  if (!(await stat(path)).isFile()) return false;
  const head = createReadStream(path, { end: sqliteSignature.length - 1 });
  return (await text(head)) === sqliteSignature;
}

async function* readStore(path: string): AsyncIterable<Trial[]> {
  const store = await openStore(path, { create: false });
  try {
    yield* store.batches();
  } finally {
    await store.close();
  }
}

async function* readExport(path: string): AsyncIterable<Trial[]> {
  const stream = path === "-" ? process.stdin.setEncoding("utf8") : createReadStream(path, "utf8");
  yield* readTrials(stream, { source: path === "-" ? "standard input" : path, onWarning: warn });
}

/** Checks that a file is there, and gives its trials, which are read only when they are asked for. */
export async function trialSource(path: string): Promise<AsyncIterable<Trial[]>> {
  if (path === "-") return readExport(path);
  try {
    if ((await stat(path)).isDirectory()) throw new Error("it is a folder; name the files in it");
    return (await isDatabase(path)) ? readStore(path) : readExport(path);
  } catch (cause) {
    throw new UsageError(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

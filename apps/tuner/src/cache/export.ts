import { existsSync } from "node:fs";
import { mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { exportTrials } from "@kernelpick/kernel-cache-nearest";
import { withStore } from "../open-store.js";
import { UsageError } from "../usage-error.js";
import { isDatabase } from "./sources.js";

/** The file that a path leads to, provided that an export may take its place. */
async function replaceable(path: string): Promise<string> {
  if (!existsSync(path)) return path;
  if (!(await stat(path)).isFile()) throw new UsageError(`--out ${path} is not a plain file`);
  if (await isDatabase(path)) {
    throw new UsageError(`--out ${path} is a database, which an export would destroy`);
  }
  return realpath(path);
}

/** Like `writeOutput`, for text too long to hold in memory. */
async function replaceFile(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, pieces, { flush: true });
    await rename(draft, path);
  } catch (cause) {
    if (existsSync(draft)) await rm(draft);
    const isOfTheFile = cause instanceof Error && "syscall" in cause;
    throw isOfTheFile ? new Error(`cannot write ${path}: ${cause.message}`, { cause }) : cause;
  }
}

/** Writes a store's trials to a file or to standard output, and says how many there were. */
export async function exportStore(storePath: string, out: string | undefined): Promise<number> {
  const path = out === undefined ? undefined : await replaceable(out);
  return withStore(storePath, { create: false }, async (store) => {
    let count = 0;
    async function* counted(): AsyncIterable<string> {
      for await (const lines of exportTrials(store)) {
        count += lines.split("\n").length - 1;
        yield lines;
      }
    }
    await (path === undefined
      ? pipeline(counted(), process.stdout, { end: false })
      : replaceFile(path, counted()));
    return count;
  });
}

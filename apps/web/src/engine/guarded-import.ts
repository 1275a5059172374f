import type { Family } from "@kernelpick/kernels";
import { importFamily } from "./own-kernels.js";

const limitSeconds = 10;

/** By source, since the workload is read again at every keystroke. */
const imports = new Map<string, Promise<Family>>();

/** Nothing could stop a module that loops in this thread, so it must first load in a spare one. */
export function guardedImport(source: string): Promise<Family> {
  const family = imports.get(source) ?? rehearse(source).then(() => importFamily(source));
  imports.set(source, family);
  return family;
}

function rehearse(source: string): Promise<void> {
  const worker = new Worker(new URL("./module-worker.ts", import.meta.url), { type: "module" });
  const endless = `it was still loading after ${limitSeconds} s; look for a loop or an await that never ends`;
  return new Promise<void>((resolve, reject) => {
    worker.addEventListener("message", ({ data }: MessageEvent<unknown>) => {
      if (data === "began") setTimeout(() => reject(new Error(endless)), 1000 * limitSeconds);
      if (data === "ended") resolve();
    });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(new Error(event.message ?? "the worker that loads it did not start"));
    });
    worker.postMessage(source);
  }).finally(() => worker.terminate());
}

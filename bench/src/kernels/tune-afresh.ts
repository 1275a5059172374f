import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type TuneOptions, type Tuning, tune } from "@kernelpick/autotune";
import type { TrialStore } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { createSelector, formatSelector, type Selector } from "@kernelpick/selector";

export interface Tuned {
  readonly selector: Selector;
  readonly tuningSeconds: number;
  /** Absent when the budget was 0. */
  readonly tuning?: Tuning;
}

/** Leaves every problem to the untuned choice. */
export const noSelector: Selector = createSelector({
  kernels: [],
  library: { kind: "rows", rows: [] },
});

/** Where a suite leaves its store and its selector. */
export function folderOf(suite: string): string {
  return join("kernelpick-out", suite);
}

/** Tunes from an empty store. */
export async function tuneAfresh(
  suite: string,
  options: Omit<TuneOptions, "store">,
): Promise<Tuned> {
  if (options.budgetSeconds === 0) return { selector: noSelector, tuningSeconds: 0 };
  const store = await emptyStore(suite);
  const start = performance.now();
  const tuning = await tune({ ...options, store }).finally(() => store.close());
  return keepTuning(suite, tuning, (performance.now() - start) / 1000);
}

export async function emptyStore(suite: string): Promise<TrialStore> {
  const folder = folderOf(suite);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  return openSqliteStore(join(folder, "store.db"), { create: true });
}

/** Says how a run went, and saves its selector. */
export async function keepTuning(
  suite: string,
  tuning: Tuning,
  tuningSeconds: number,
): Promise<Tuned> {
  const { selector, trials, failures, heldOutRace } = tuning;
  console.log(`${trials.measured} trials passed and ${trials.failed} failed`);
  console.log(`Validation raced the selector on ${heldOutRace?.shapes ?? 0} fresh shapes`);
  for (const { count, cause, kernel, problem, reason } of failures) {
    console.log(`${count} × ${cause}, first ${kernel} on ${problem}: ${reason}`);
  }
  if (!selector) throw new Error("no kernel passed on any problem");
  await writeFile(join(folderOf(suite), "selector.json"), formatSelector(selector));
  return { selector, tuningSeconds, tuning };
}

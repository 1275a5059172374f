import type { ImportOptions } from "@kernelpick/autotune/interchange";
import type { TrialStore } from "@kernelpick/kernel-cache-nearest";
import { openStore } from "../open-store.js";
import { note, warn } from "../output.js";
import { trialSource } from "./sources.js";

/** Every trial that was read is counted once. */
export interface ImportCounts {
  added: number;
  known: number;
  conflicting: number;
}

/** Adds the trials of some files to a store, which is not made if the first of them is refused. */
export async function importFiles(
  paths: readonly string[],
  storePath: string,
  options: ImportOptions,
): Promise<ImportCounts> {
  const sources = await Promise.all(paths.map((path) => trialSource(path, options)));
  const counts = { added: 0, known: 0, conflicting: 0 };
  let store: TrialStore | undefined;
  let firstConflict: string | undefined;
  try {
    for (const [index, source] of sources.entries()) {
      let isEmpty = true;
      for await (const trials of source) {
        isEmpty = false;
        store ??= await openStore(storePath, { create: true });
        const { added, conflicts } = await store.add(trials);
        counts.added += added;
        counts.known += trials.length - added - conflicts.length;
        counts.conflicting += conflicts.length;
        firstConflict ??= conflicts[0];
      }
      if (isEmpty) warn(`${paths[index]} holds no trials`);
    }
    store ??= await openStore(storePath, { create: true });
  } catch (error) {
    if (counts.added > 0) {
      note(`Trials added before the fault: ${counts.added}. Adding them again is harmless.`);
    }
    throw error;
  } finally {
    await store?.close();
  }
  if (firstConflict !== undefined) {
    warn(
      `left out trials whose id belongs to a different trial: ${counts.conflicting}, beginning with ${JSON.stringify(firstConflict)}; give them new ids to keep both`,
    );
  }
  return counts;
}

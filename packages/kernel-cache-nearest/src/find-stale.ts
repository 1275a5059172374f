import { deviceKey } from "./device-identity.js";
import { compareText } from "./store/answers.js";
import type { TrialStore } from "./store/trial-store.js";
import type { DeviceIdentity, KernelIdentity, Trial } from "./trial.js";

/** The trials of one outdated source of one kernel on one device. */
export interface StaleTrials {
  /** Where they were measured. */
  readonly device: DeviceIdentity;
  /** Which kernel they tried. */
  readonly kernel: KernelIdentity;
  /** The hash of its source at the time. */
  readonly sourceHash: string;
  /** For the store's `remove`. */
  readonly ids: readonly string[];
}

/**
 * Lists stale trials, and removes nothing. `isStale` may have to emit a kernel, so it is asked
 * about just one trial for each device, kernel and source hash.
 *
 * @param store - The store to look through.
 * @param isStale - Says whether a trial's kernel has changed or is gone.
 * @example
 * ```js
 * import { findStale } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const stale = await findStale(store, ({ kernel }) => kernel.variant === "retired");
 * console.log(await store.remove(stale.flatMap(({ ids }) => ids))); // → 0
 * await store.close();
 * ```
 */
export async function findStale(
  store: TrialStore,
  isStale: (trial: Trial) => boolean,
): Promise<StaleTrials[]> {
  const current = new Set<string>();
  const stale = new Map<string, StaleTrials & { ids: string[] }>();
  for await (const batch of store.batches()) {
    for (const trial of batch) {
      const { id, device, kernel, sourceHash } = trial;
      const key = deviceKey(device) + JSON.stringify([kernel.family, kernel.name, sourceHash]);
      const group = stale.get(key);
      if (group) group.ids.push(id);
      else if (current.has(key) || !isStale(trial)) current.add(key);
      else stale.set(key, { device, kernel, sourceHash, ids: [id] });
    }
  }
  return [...stale].sort(([a], [b]) => compareText(a, b)).map(([, group]) => group);
}

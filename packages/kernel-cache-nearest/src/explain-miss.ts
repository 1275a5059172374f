import { identityFields } from "./device-identity.js";
import type { TrialStore } from "./store/trial-store.js";
import type { DeviceIdentity, Trial } from "./trial.js";

/** The result that was looked for. Fields that are left out are not compared. */
export interface Wanted {
  /** The device that it must come from. */
  readonly device: DeviceIdentity;
  /** The problem's canonical text. */
  readonly problem: string;
  /** How the memory cache must have been treated. */
  readonly cache?: Trial["cache"];
  /** Whether a foreign kernel must have run between calls. */
  readonly between?: boolean;
  /** The kernel's name. */
  readonly kernel?: string;
  /** The hash of that kernel's present source. */
  readonly sourceHash?: string;
}

/** A field that keeps a stored trial from being the answer. */
export interface Difference {
  /** A field of the device, such as `driver`, or `cache`, `between`, `kernel` or `sourceHash`. */
  readonly field: string;
  /** Its value in the stored trial. */
  readonly stored: string;
  /** The value that was looked for. */
  readonly wanted: string;
}

/** Why a store has no answer. */
export interface Miss {
  /** How the most similar trial of the problem differs; empty when the problem is new. */
  readonly differences: readonly Difference[];
  /** The same in words. It leaves out the problem, so that like misses can be counted. */
  readonly message: string;
}

function differencesOf(trial: Trial, sought: Wanted): Difference[] {
  const { device, cache, between, kernel, sourceHash } = sought;
  const compare = (field: string, stored: string, wanted = stored): Difference[] =>
    stored === wanted ? [] : [{ field, stored, wanted }];
  return [
    ...identityFields.flatMap((field) => compare(field, trial.device[field], device[field])),
    ...compare("cache", trial.cache, cache),
    ...compare("between", String(trial.between ?? false), between?.toString()),
    ...compare("kernel", trial.kernel.name, kernel),
    ...compare("sourceHash", trial.sourceHash, sourceHash),
  ];
}

/**
 * Says which fields keep a store from answering, or gives `undefined` when a trial does match.
 *
 * @param store - The store that was asked.
 * @param wanted - The device and the problem, and any other fields that must match.
 * @example
 * ```js
 * import { explainMiss } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const [{ device, problem }] = await store.find();
 * const miss = await explainMiss(store, { device: { ...device, driver: "13.0" }, problem });
 * console.log(miss?.differences[0].field); // → driver
 * await store.close();
 * ```
 */
export async function explainMiss(store: TrialStore, wanted: Wanted): Promise<Miss | undefined> {
  const trials = await store.find({ problem: wanted.problem });
  // Among equally similar trials, the newest best says what has changed since.
  const [differences] = trials
    .toReversed()
    .map((trial) => differencesOf(trial, wanted))
    .sort((first, second) => first.length - second.length);
  if (!differences) return { differences: [], message: "the store has no trial of this problem" };
  if (differences.length === 0) return undefined;
  const clauses = differences.map(
    ({ field, stored, wanted }) =>
      `${field} (${JSON.stringify(stored)} then, ${JSON.stringify(wanted)} now)`,
  );
  return { differences, message: `the stored trials differ in ${clauses.join(", ")}` };
}

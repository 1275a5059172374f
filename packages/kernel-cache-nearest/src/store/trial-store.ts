import type { DeviceIdentity, Trial } from "../trial.js";

/** Which trials are wanted. Every field that is given must match exactly. */
export interface TrialQuery {
  /** Compared by its identity, never by its details. */
  readonly device?: DeviceIdentity;
  /** A problem's canonical text. */
  readonly problem?: string;
  /** The kernel's family. */
  readonly family?: string;
  /** How the memory cache was treated. */
  readonly cache?: Trial["cache"];
  /** Whether a foreign kernel ran between calls. */
  readonly between?: boolean;
}

/** What became of the trials given to a store. */
export interface AddResult {
  /** How many were new. */
  readonly added: number;
  /** Ids that the store already held for a different trial, which it kept. */
  readonly conflicts: readonly string[];
}

/** How much a store holds. */
export interface StoreStats {
  /** All trials, failures included. */
  readonly trials: number;
  /** Distinct problems. */
  readonly problems: number;
  /** Distinct devices. Another driver or compiler makes another device. */
  readonly devices: number;
}

/** Keeps trials. No answer depends on the order in which they were added. */
export interface TrialStore {
  /**
   * Commits all the trials or, if one is malformed, none. A trial whose id is already there is
   * passed over, so adding twice is harmless.
   */
  add(trials: readonly Trial[]): Promise<AddResult>;
  /** The matching trials, oldest first, then by id. */
  find(query?: TrialQuery): Promise<Trial[]>;
  /** Every trial in the order of ids, a batch at a time, for stores too large to load. */
  batches(): AsyncIterable<Trial[]>;
  /** The distinct problems of the matching trials, sorted. */
  problems(query?: TrialQuery): Promise<string[]>;
  /** The distinct devices, sorted, each with the details of one of its trials. */
  devices(): Promise<DeviceIdentity[]>;
  /** Counts what is there. */
  stats(): Promise<StoreStats>;
  /** Removes the trials with these ids, all or none, and says how many there were. */
  remove(ids: readonly string[]): Promise<number>;
  /** Lets go of the store. Closing twice is harmless; any other use afterwards is an error. */
  close(): Promise<void>;
}

/** A store, trial or export that cannot be used. The message names the cause and the way out. */
export class StoreError extends Error {
  /** Marks this as the input's fault and not the program's. */
  readonly badInput = true;
  /** The class's name. */
  override readonly name = "StoreError";
}

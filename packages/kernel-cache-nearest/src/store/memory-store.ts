import { parseTrial } from "../parse-trial.js";
import type { DeviceIdentity, Trial } from "../trial.js";
import {
  asStored,
  batchSize,
  compareText,
  distinctDevices,
  distinctProblems,
  matches,
  oldestFirst,
  separateNew,
} from "./answers.js";
import type { AddResult, StoreStats, TrialQuery, TrialStore } from "./trial-store.js";

class MemoryStore implements TrialStore {
  #trials: Map<string, Trial> | undefined = new Map();
  readonly #byProblem = new Map<string, Set<Trial>>();

  get #byId(): Map<string, Trial> {
    if (!this.#trials) throw new Error("the store is closed");
    return this.#trials;
  }

  #matching(query: TrialQuery): Trial[] {
    const all = this.#byId.values();
    const candidates = query.problem === undefined ? all : this.#byProblem.get(query.problem);
    return [...(candidates ?? [])].filter((trial) => matches(trial, query));
  }

  async add(trials: readonly Trial[]): Promise<AddResult> {
    const byId = this.#byId;
    const stored = trials.map(({ id }) => byId.get(id));
    const { fresh, conflicts } = separateNew(trials.map(parseTrial), stored);
    for (const trial of fresh.map(asStored)) {
      byId.set(trial.id, trial);
      const siblings = this.#byProblem.get(trial.problem) ?? new Set();
      this.#byProblem.set(trial.problem, siblings.add(trial));
    }
    return { added: fresh.length, conflicts };
  }

  async find(query: TrialQuery = {}): Promise<Trial[]> {
    return oldestFirst(this.#matching(query));
  }

  async *batches(): AsyncIterable<Trial[]> {
    const trials = this.#matching({}).sort((first, second) => compareText(first.id, second.id));
    for (let start = 0; start < trials.length; start += batchSize) {
      yield trials.slice(start, start + batchSize);
    }
  }

  async problems(query: TrialQuery = {}): Promise<string[]> {
    return distinctProblems(this.#matching(query));
  }

  async devices(): Promise<DeviceIdentity[]> {
    return distinctDevices(this.#matching({}).map(({ device }) => device));
  }

  async stats(): Promise<StoreStats> {
    const [problems, devices] = await Promise.all([this.problems(), this.devices()]);
    return { trials: this.#byId.size, problems: problems.length, devices: devices.length };
  }

  async remove(ids: readonly string[]): Promise<number> {
    const sizeBefore = this.#byId.size;
    for (const id of ids) {
      const trial = this.#byId.get(id);
      if (trial) this.#byProblem.get(trial.problem)?.delete(trial);
      this.#byId.delete(id);
    }
    return sizeBefore - this.#byId.size;
  }

  async close(): Promise<void> {
    this.#trials = undefined;
    this.#byProblem.clear();
  }
}

/**
 * A store that lasts until it is closed.
 *
 * @example
 * ```js
 * import { memoryStore } from "@kernelpick/kernel-cache-nearest";
 *
 * const store = memoryStore();
 * console.log((await store.stats()).trials); // → 0
 * ```
 */
export function memoryStore(): TrialStore {
  return new MemoryStore();
}

import type { DBSchema, IDBPDatabase } from "idb";
import { deviceKey } from "../device-identity.js";
import { parseTrial } from "../parse-trial.js";
import {
  asStored,
  batchSize,
  distinctDevices,
  distinctProblems,
  matches,
  oldestFirst,
  separateNew,
} from "../store/answers.js";
import type { AddResult, StoreStats, TrialQuery, TrialStore } from "../store/trial-store.js";
import type { DeviceIdentity, Trial } from "../trial.js";

export interface Schema extends DBSchema {
  trials: {
    key: string;
    /** `identity` is the device's key, and `description` the whole device as JSON. */
    value: { trial: Trial; identity: string; description: string };
    indexes: { problem: string; identity: string; description: string };
  };
}

export function createSchema(database: IDBPDatabase<Schema>): void {
  const trials = database.createObjectStore("trials", { keyPath: "trial.id" });
  trials.createIndex("problem", "trial.problem");
  trials.createIndex("identity", "identity");
  trials.createIndex("description", "description");
}

export class IndexedDbStore implements TrialStore {
  #connection: IDBPDatabase<Schema> | undefined;

  constructor(connection: IDBPDatabase<Schema>) {
    this.#connection = connection;
    // Staying open would block a newer page, or the user's clearing of the data, for ever.
    connection.addEventListener("versionchange", () => this.close());
  }

  get #database(): IDBPDatabase<Schema> {
    if (!this.#connection) throw new Error("the store is closed");
    return this.#connection;
  }

  async #distinct(index: keyof Schema["trials"]["indexes"]): Promise<string[]> {
    const { store } = this.#database.transaction("trials");
    const keys: string[] = [];
    let cursor = await store.index(index).openKeyCursor(null, "nextunique");
    for (; cursor; cursor = await cursor.continue()) keys.push(cursor.key);
    return keys;
  }

  async add(trials: readonly Trial[]): Promise<AddResult> {
    const checked = trials.map(parseTrial).map(asStored);
    const { store, done } = this.#database.transaction("trials", "readwrite", {
      durability: "strict",
    });
    async function write(): Promise<AddResult> {
      const stored = await Promise.all(checked.map(async ({ id }) => (await store.get(id))?.trial));
      const { fresh, conflicts } = separateNew(checked, stored);
      const records = fresh.map((trial) => ({
        trial,
        identity: deviceKey(trial.device),
        description: JSON.stringify(trial.device),
      }));
      await Promise.all(records.map((record) => store.add(record)));
      return { added: fresh.length, conflicts };
    }
    const [result] = await Promise.all([write(), done]);
    return result;
  }

  async find(query: TrialQuery = {}): Promise<Trial[]> {
    const records = await (query.problem !== undefined
      ? this.#database.getAllFromIndex("trials", "problem", query.problem)
      : this.#database.getAllFromIndex(
          "trials",
          "identity",
          query.device && deviceKey(query.device),
        ));
    return oldestFirst(records.map(({ trial }) => trial).filter((trial) => matches(trial, query)));
  }

  async *batches(): AsyncIterable<Trial[]> {
    for (let lastId = ""; ; ) {
      const rest = IDBKeyRange.lowerBound(lastId, true);
      const records = await this.#database.getAll("trials", rest, batchSize);
      const last = records.at(-1);
      if (!last) return;
      lastId = last.trial.id;
      yield records.map(({ trial }) => trial);
    }
  }

  async problems(query?: TrialQuery): Promise<string[]> {
    return query ? distinctProblems(await this.find(query)) : this.#distinct("problem");
  }

  async devices(): Promise<DeviceIdentity[]> {
    return distinctDevices((await this.#distinct("description")).map((json) => JSON.parse(json)));
  }

  async stats(): Promise<StoreStats> {
    const [trials, problems, devices] = await Promise.all([
      this.#database.count("trials"),
      this.#distinct("problem"),
      this.#distinct("identity"),
    ]);
    return { trials, problems: problems.length, devices: devices.length };
  }

  async remove(ids: readonly string[]): Promise<number> {
    const { store, done } = this.#database.transaction("trials", "readwrite");
    // Requests run in the order in which they are made.
    const [before, , after] = await Promise.all([
      store.count(),
      Promise.all(ids.map((id) => store.delete(id))),
      store.count(),
      done,
    ]);
    return before - after;
  }

  async close(): Promise<void> {
    this.#connection?.close();
    this.#connection = undefined;
  }
}

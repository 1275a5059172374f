import { setImmediate } from "node:timers/promises";
import { parseTrial } from "../parse-trial.js";
import { batchSize, distinctDevices, oldestFirst, separateNew } from "../store/answers.js";
import type { AddResult, StoreStats, TrialQuery, TrialStore } from "../store/trial-store.js";
import type { DeviceIdentity, Trial } from "../trial.js";
import type { Connection } from "./connection.js";
import { condition, selectTrials, trialWriter } from "./rows.js";

const amongIds = "id IN (SELECT value FROM json_each(?))";

export class SqliteStore implements TrialStore {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async #transaction<Result>(kind: "DEFERRED" | "IMMEDIATE", work: () => Result): Promise<Result> {
    const result = this.#connection.transaction(kind, work);
    // libsql's memory is freed, and Ctrl-C is heard, only when the event loop turns.
    await setImmediate();
    return result;
  }

  #read<Result>(work: () => Result): Promise<Result> {
    return this.#transaction("DEFERRED", work);
  }

  #write<Result>(work: () => Result): Promise<Result> {
    // With a write-ahead log a commit is one flush, and readers go on beside the writer.
    this.#connection.patiently(() => this.#connection.execute("PRAGMA store.journal_mode = WAL"));
    return this.#transaction("IMMEDIATE", work);
  }

  async add(trials: readonly Trial[]): Promise<AddResult> {
    const checked = trials.map(parseTrial);
    const ids = JSON.stringify(checked.map(({ id }) => id));
    return this.#write(() => {
      const { fresh, conflicts } = separateNew(
        checked,
        selectTrials(this.#connection, amongIds, ids),
      );
      fresh.forEach(trialWriter(this.#connection));
      return { added: fresh.length, conflicts };
    });
  }

  async find(query: TrialQuery = {}): Promise<Trial[]> {
    return oldestFirst(await this.#read(() => selectTrials(this.#connection, ...condition(query))));
  }

  async *batches(): AsyncIterable<Trial[]> {
    const after = (id: string): Promise<Trial[]> =>
      this.#read(() => selectTrials(this.#connection, `id > ? ORDER BY id LIMIT ${batchSize}`, id));
    for (let batch = await after(""); batch.length > 0; ) {
      const { id } = batch.at(-1) as Trial;
      yield batch;
      batch = await after(id);
    }
  }

  async problems(query: TrialQuery = {}): Promise<string[]> {
    const [where, ...values] = condition(query);
    const from = `problems AS each
      WHERE EXISTS (SELECT 1 FROM trials WHERE problem = each.id AND ${where})`;
    const select = (): string[] => this.#connection.select("json_quote(key)", from, ...values);
    return (await this.#read(select)).sort();
  }

  async devices(): Promise<DeviceIdentity[]> {
    return distinctDevices(await this.#read(() => this.#connection.select("json", "devices")));
  }

  async stats(): Promise<StoreStats> {
    const count = (what: string, table: string): number =>
      this.#connection.number(`SELECT count(${what}) FROM ${table}`) ?? 0;
    return this.#read(() => ({
      trials: count("*", "trials"),
      problems: count("*", "problems"),
      devices: count("DISTINCT identity", "devices"),
    }));
  }

  async remove(ids: readonly string[]): Promise<number> {
    const connection = this.#connection;
    return this.#write(() => {
      const removed = connection.change(
        `DELETE FROM trials WHERE ${amongIds}`,
        JSON.stringify(ids),
      );
      for (const column of ["device", "problem", "kernel"]) {
        connection.change(`DELETE FROM ${column}s WHERE id NOT IN (SELECT ${column} FROM trials)`);
      }
      return removed;
    });
  }

  async close(): Promise<void> {
    if (!this.#connection.isOpen) return;
    try {
      // The last to leave folds the log into the file, which then opens on read-only media too.
      this.#connection.execute("PRAGMA store.wal_checkpoint; PRAGMA store.journal_mode = DELETE");
    } catch {
      // Others still use the log, or the disk is full. Either way every commit is safe in it.
    }
    this.#connection.close();
  }
}

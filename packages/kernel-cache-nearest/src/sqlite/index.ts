/**
 * A store of trials in one SQLite file. It needs Node and libsql.
 * @module
 */
import type { TrialStore } from "../store/trial-store.js";
import { openStoreFile } from "./format.js";
import { SqliteStore } from "./sqlite-store.js";

/** How {@link openSqliteStore} treats a path. */
export interface SqliteStoreOptions {
  /** Whether a missing store is made, with its folders. True unless given. */
  readonly create?: boolean;
}

/**
 * Opens a store in one SQLite file, which processes on one machine may share. `add` resolves once
 * its trials are on the disk. A file that is no store, or is one of a newer format, is refused
 * untouched. Needs Node and the `libsql` package.
 *
 * @param path - The file.
 * @param options - Whether to make the file if it is absent, as is done by default.
 * @example
 * ```js
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * console.log(await store.stats(), await store.problems());
 * await store.close();
 * ```
 */
export async function openSqliteStore(
  path: string,
  { create = true }: SqliteStoreOptions = {},
): Promise<TrialStore> {
  return new SqliteStore(await openStoreFile(path, create));
}

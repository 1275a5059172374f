/**
 * A store of trials in a browser's IndexedDB.
 * @module
 */
import { openDB } from "idb";
import { StoreError, type TrialStore } from "../store/trial-store.js";
import { createSchema, IndexedDbStore, type Schema } from "./indexeddb-store.js";

const formatVersion = 1;

/**
 * Opens the store of this name in the browser's IndexedDB, or makes it. Tabs and workers of one
 * origin may share it. A database that is no store, or is one of a newer format, is refused
 * untouched.
 *
 * @param name - The name of the database.
 * @example
 * ```js
 * import { openIndexedDbStore } from "@kernelpick/kernel-cache-nearest/indexeddb";
 *
 * const store = await openIndexedDbStore("my-trials");
 * console.log((await store.stats()).trials); // → 0
 * await store.close();
 * ```
 */
export async function openIndexedDbStore(name = "kernelpick"): Promise<TrialStore> {
  const database = await openDB<Schema>(name, formatVersion, { upgrade: createSchema }).catch(
    (cause: Error) => {
      if (cause.name !== "VersionError") throw cause;
      throw new StoreError(
        `the database "${name}" is newer than format ${formatVersion}; upgrade kernelpick, or use another name`,
        { cause },
      );
    },
  );
  if (!database.objectStoreNames.contains("trials")) {
    database.close();
    throw new StoreError(`the database "${name}" is not a kernelpick store; use another name`);
  }
  return new IndexedDbStore(database);
}

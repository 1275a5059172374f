import type { TrialStore } from "@kernelpick/kernel-cache-nearest";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { Option } from "commander";

/** `--store`, for a command's `addOption`. */
export const storeOption: Option = new Option("--store <file>", "the file of trials").default(
  "kernelpick-out/store.db",
);

/** A command that only reads passes `create: false`, so that a mistyped path is an error. */
export function openStore(path: string, { create }: { create: boolean }): Promise<TrialStore> {
  return openSqliteStore(path, { create });
}

/** Lends a store to `use`, and closes it whatever happens. */
export async function withStore<Result>(
  path: string,
  options: { create: boolean },
  use: (store: TrialStore) => Promise<Result>,
): Promise<Result> {
  const store = await openStore(path, options);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

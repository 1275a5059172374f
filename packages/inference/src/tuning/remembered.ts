/** Keeps the selectors that sessions have tuned, in a browser's IndexedDB. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Selector } from "@kernelpick/selector";
import { type IDBPDatabase, openDB } from "idb";

const [database, store] = ["kernelpick-sessions", "selectors"];

/** A selector only ever chooses among right kernels, so models need be told apart only roughly. */
export function memoKey(device: DeviceInfo, model: Uint8Array): string {
  const { backend, name, driver, features } = device;
  const step = Math.ceil(model.length / 64);
  const sample = Array.from({ length: 64 }, (_, at) => model[at * step]);
  return JSON.stringify([backend, name, driver, features, model.length, sample.join()]);
}

export function recall(key: string): Promise<Selector | undefined> {
  return withStore((opened) => opened.get(store, key));
}

export async function remember(key: string, selector: Selector): Promise<void> {
  await withStore((opened) => opened.put(store, selector, key));
}

/** Node has no such storage and a private window may refuse it, which costs only the tuning. */
async function withStore<Result>(
  use: (opened: IDBPDatabase) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    const opened = await openDB(database, 1, { upgrade: (made) => made.createObjectStore(store) });
    return await use(opened).finally(() => opened.close());
  } catch {
    return undefined;
  }
}

import { exportTrials, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import { openIndexedDbStore } from "@kernelpick/kernel-cache-nearest/indexeddb";

/** Not the library's default, so that starting over costs an application on this origin nothing. */
export const database = "kernelpick-page";

export async function withStore<Result>(
  use: (store: TrialStore) => Promise<Result>,
): Promise<Result> {
  const store = await openIndexedDbStore(database);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

export function countTrials(): Promise<number> {
  return withStore(async (store) => (await store.stats()).trials);
}

export function trialsAsText(): Promise<string> {
  return withStore(async (store) => {
    let text = "";
    for await (const lines of exportTrials(store)) text += lines;
    return text;
  });
}

export function forgetTrials(): Promise<void> {
  return withStore(async (store) => {
    await store.remove((await store.find()).map(({ id }) => id));
  });
}

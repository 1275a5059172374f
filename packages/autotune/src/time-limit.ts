/** Longer timeouts fire at once. */
const longestTimeout = 2 ** 31 - 1;

/** Calls back after a time. Returns the way to cancel that. */
export function after(milliseconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, Math.min(Math.max(0, milliseconds), longestTimeout));
  return () => clearTimeout(timer);
}

/** Resolves after a time. With 0, that lets whatever is waiting go first. */
export function pause(milliseconds: number): Promise<undefined> {
  return new Promise((resolve) => after(milliseconds, () => resolve(undefined)));
}

/** Runs `work` with a signal that aborts when `outer` does, or when the time is up. */
export async function withTimeLimit<Result>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  // Node 20 may collect an `AbortSignal.timeout` that only `AbortSignal.any` refers to.
  const controller = new AbortController();
  const cancel = after(milliseconds, () => controller.abort());
  try {
    return await work(AbortSignal.any([controller.signal, ...(outer ? [outer] : [])]));
  } finally {
    cancel();
  }
}

/** Remembers results by key. It starts afresh when full, so that endless new keys do not leak. */
export function recent<Result>(capacity: number): (key: string, compute: () => Result) => Result {
  const results = new Map<string, Result>();
  return (key, compute) => {
    let result = results.get(key);
    if (result === undefined) {
      result = compute();
      if (results.size >= capacity) results.clear();
      results.set(key, result);
    }
    return result;
  };
}

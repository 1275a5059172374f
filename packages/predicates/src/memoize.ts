const capacity = 10_000;

/** Remembers results by text. It starts afresh when full, so that endless new texts do not leak. */
export function memoize<Result extends object>(
  compute: (text: string) => Result,
): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      result = compute(text);
      if (results.size >= capacity) results.clear();
      results.set(text, result);
    }
    return result;
  };
}

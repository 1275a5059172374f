/** A problem's calls so far. A process tells of one several times, with a growing count. */
export interface Count {
  readonly problem: string;
  readonly calls: number;
}

/** A size with more values than this follows the program's input, and not the model's layers. */
const mostValues = 24;
const sizes = /(\w+)=(\d+)(?=,|$)/g;

/** Adds up the calls of problems with the same key, which the last of them stands for. */
function merged(counts: readonly Count[], keyOf: (problem: string) => string): Count[] {
  const totals = new Map<string, Count>();
  for (const { problem, calls } of counts) {
    const key = keyOf(problem);
    totals.set(key, { problem, calls: calls + (totals.get(key)?.calls ?? 0) });
  }
  return [...totals.values()];
}

/**
 * The problems to tune. A cache of keys that grows brings a new one with every token, so of those
 * there is one for each doubling, and the selector learns the rest.
 */
export function recordedProblems(processes: readonly (readonly Count[])[]): Count[] {
  const latest = processes.flatMap((counts) => [
    ...new Map(counts.map((count) => [count.problem, count])).values(),
  ]);
  const distinct = merged(latest, (problem) => problem);
  const placeOf = (problem: string, name = ""): string => `${problem.replace(sizes, "$1")} ${name}`;
  const values = new Map<string, Set<string | undefined>>();
  for (const { problem } of distinct) {
    for (const [, name, value] of problem.matchAll(sizes)) {
      const place = placeOf(problem, name);
      values.set(place, (values.get(place) ?? new Set()).add(value));
    }
  }
  return merged(distinct, (problem) =>
    problem.replace(sizes, (field, name: string, value: string) =>
      (values.get(placeOf(problem, name))?.size ?? 0) > mostValues
        ? `${name}~${Math.ceil(Math.log2(Number(value)))}`
        : field,
    ),
  );
}

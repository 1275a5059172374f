/** A problem's calls so far. A process tells of one several times, with a growing count. */
export interface Count {
  readonly problem: string;
  readonly calls: number;
}

/** Beyond this many problems that differ in their sizes alone, neighbours are merged. */
const mostOfAKind = 64;
const sizes = /(?<==)\d+(?=,|$)/g;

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
  const kindOf = (problem: string): string => problem.replace(sizes, "");
  const members = new Map<string, number>();
  for (const kind of distinct.map(({ problem }) => kindOf(problem))) {
    members.set(kind, (members.get(kind) ?? 0) + 1);
  }
  return merged(distinct, (problem) =>
    (members.get(kindOf(problem)) ?? 0) > mostOfAKind
      ? problem.replace(sizes, (size) => `${Math.ceil(Math.log2(Number(size)))}`)
      : problem,
  );
}

import type { Step, Tally } from "@kernelpick/gpu-backend/instruments";

/** Whether a candidate is right. */
export interface Verdict {
  /** Relative L2 error on the first check; infinite if an output was not even finite. */
  readonly relativeError: number;
  /** What was wrong, if anything. */
  readonly fault?: string;
  /** The fault is the device's, which did not carry the check out, and may not be the candidate's. */
  readonly inconclusive?: true;
}

/** The steps whose tallies show what a candidate did to one buffer. */
export interface Evidence {
  readonly name: string;
  /** None for a buffer that must stay as it was. */
  readonly comparisons: readonly Step[];
  /** Comparing poisons what it compares, so whatever is then left was written out of place. */
  readonly after?: Step;
  /** An input's checksum before the candidate ran. */
  readonly before?: Step;
}

/** Judges one check, once its steps have run. */
export function verdictOn(evidence: readonly Evidence[]): Verdict {
  for (const { name, comparisons, before, after } of evidence) {
    const cut = [...comparisons, before, after].find((of) => of && of.tally.visited !== of.visits);
    if (!cut) continue;
    const fault = `the device compared ${cut.tally.visited} of ${cut.visits} elements of "${name}"`;
    return { relativeError: Number.POSITIVE_INFINITY, fault, inconclusive: true };
  }
  const tallies = evidence.flatMap(({ comparisons }) => comparisons.map(({ tally }) => tally));
  return {
    relativeError: Math.max(0, ...tallies.map(relativeErrorOf)),
    fault: evidence.flatMap(faultsOf).join("; ") || undefined,
  };
}

function faultsOf({ name, comparisons, before, after }: Evidence): string[] {
  const wrong = comparisons.findIndex(({ tally }) => tally.example);
  const tally = comparisons[wrong]?.tally;
  const strayed = after && after.tally.sum !== (before?.tally.sum ?? 0);
  return [
    ...(tally ? [describeMismatches(name, tally, wrong > 0)] : []),
    ...(strayed ? [`it wrote ${before ? "to the input" : "outside"} "${name}"`] : []),
  ];
}

function relativeErrorOf({ example, squaredError, squaredExpected }: Tally): number {
  if (example && !Number.isFinite(example.actual)) return Number.POSITIVE_INFINITY;
  // An exact result stays exact when all that was expected is zero, or too large to square.
  return squaredError === 0 ? 0 : Math.sqrt(squaredError / (squaredExpected || 1)) || 0;
}

function describeMismatches(name: string, { sum, example }: Tally, isUnsampled: boolean): string {
  const count = sum === 1 ? `1 element of "${name}" is` : `${sum} elements of "${name}" are`;
  if (isUnsampled) return `${count} unwritten or not finite, such as element ${example?.element}`;
  const actual = Number.isNaN(example?.actual) ? "NaN or unwritten" : example?.actual;
  return `${count} wrong: element ${example?.element} is ${actual}, not ${example?.expected}`;
}

/** What else a selector's suite may race on the same shapes. Each gives a ratio for every row. */
import { type Benchmark, type BenchOptions, bench } from "@kernelpick/autotune";
import type { ComparedRow, Target } from "../comparison.js";
import { noSelector } from "./tune-afresh.js";

export interface FurtherRace {
  /** The field of a row that gets the peer's time over ours. */
  readonly field: string;
  readonly target: Target;
  change(options: BenchOptions): BenchOptions;
}

function furtherRace(
  field: string,
  target: Pick<Target, "name" | "atLeast">,
  change: FurtherRace["change"],
): FurtherRace {
  const against = (row: ComparedRow): number => (row.micros ?? 0) * Number(Reflect.get(row, field));
  return { field, target: { ...target, against }, change };
}

/** Without leeways, the tree alone answers, as it does in an export. */
export const exported: FurtherRace = furtherRace(
  "exportGain",
  { name: "an export" },
  (options) => ({
    ...options,
    selector: { ...options.selector, leeways: undefined },
  }),
);

export function untunedAgainstCublas(atLeast: number): FurtherRace {
  const target = { name: "the untuned choice against cuBLASLt", atLeast };
  return furtherRace("untunedGain", target, (options) => ({
    ...options,
    selector: noSelector,
    against: "cublas",
  }));
}

/** {@link bench}, with a field in each row for each further race. */
export async function benchWith(
  options: BenchOptions,
  races: readonly FurtherRace[] = [],
): Promise<Benchmark> {
  let benchmark = await bench(options);
  for (const { field, change } of races) {
    const { rows: further } = await bench(change(options));
    const rows = benchmark.rows.map((row, at) => {
      const { micros, peerMicros } = further[at] ?? {};
      return { ...row, [field]: micros && peerMicros ? peerMicros / micros : null };
    });
    benchmark = { ...benchmark, rows };
  }
  return benchmark;
}
